// @ts-check
// The sandbox's page: making a game, and keeping its panels up to date.

import { SeaBattleError } from "/client.js";
import { h } from "../play/ui/dom.js";
import { showGame } from "./game-panel.js";
import { attempt, byId, press, showTrouble } from "./page.js";
import { Staged, clientWith } from "./staged.js";
import { clearTraffic, showTraffic, withCode } from "./traffic-panel.js";

/** @import { Made } from "./staged.js" */

const LOOK_EVERY_MILLISECONDS = 500;
const KEPT_AS = "sandbox-game";

const visitor = clientWith();
const form = /** @type {HTMLFormElement} */ (byId("new-game"));
/** @type {Staged | null} */
let staged = null;
let looking = Promise.resolve();
let cutOff = false;

/** @param {Made | null} made */
function take(made) {
  staged = made && new Staged(made);
  sessionStorage.setItem(KEPT_AS, JSON.stringify(made));
  byId("staged").hidden = !made;
  clearTraffic();
  if (!made) return;
  const values = {
    SEABATTLE_URL: location.origin,
    SEABATTLE_TOKEN: made.tokens[0],
    SEABATTLE_GAME: made.game,
  };
  const exported = Object.entries(values).map((pair) => pair.join("="));
  const rows = {
    Address: location.origin,
    Token: made.tokens[0],
    Game: made.game,
    Seed: String(made.seed),
    Shell: `export ${exported.join(" ")}`,
  };
  byId("values").replaceChildren(
    ...Object.entries(rows).flatMap(([name, value]) => [
      h("dt", null, name),
      h(
        "dd",
        null,
        h("code", null, name === "Shell" ? `export ${Object.keys(values).join("=… ")}=…` : value),
      ),
      h(
        "dd",
        null,
        press("Copy", () => navigator.clipboard.writeText(value), { "aria-label": `Copy ${name}` }),
      ),
    ]),
  );
}

async function look() {
  const seen = staged;
  if (!seen) return;
  try {
    const [views, traffic] = await Promise.all([seen.look(), seen.newTraffic()]);
    if (seen !== staged) return;
    showGame(seen, views);
    showTraffic(seen, traffic);
    if (cutOff) showTrouble(null);
    cutOff = false;
  } catch (error) {
    if (seen !== staged) return;
    const gone = error instanceof SeaBattleError && error.code === "not_authenticated";
    if (gone) take(null);
    cutOff = !gone;
    showTrouble(gone ? new Error("That game's token is gone, as after a restart. Make a new game.") : error);
  }
}

// One at a time, or two would show the same traffic.
const lookAgain = () => (looking = looking.then(look));

async function makeGame() {
  const { seed, ...chosen } = Object.fromEntries(new FormData(form));
  const body = { ...chosen, seed: seed ? Number(seed) : null };
  take(/** @type {Made} */ (await visitor.request("POST", "/sandbox/games", { body })));
}

/**
 * @param {string} field
 * @param {string} path
 */
async function fillChoices(field, path) {
  const { results } = /** @type {{results: {name: string, description?: string}[]}} */ (
    await visitor.request("GET", path)
  );
  form[field].replaceChildren(...results.map(({ name }) => h("option", { value: name }, name)));
  return results;
}

await attempt(async () => {
  const scenarios = await fillChoices("scenario", "/sandbox/scenarios");
  await fillChoices("ruleset", "/rulesets");
  const describe = () =>
    byId("sentence").replaceChildren(...withCode(scenarios[form.scenario.selectedIndex].description ?? ""));
  form.scenario.value = "my_turn";
  form.scenario.addEventListener("change", describe);
  describe();
});
take(JSON.parse(sessionStorage.getItem(KEPT_AS) ?? "null"));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(makeGame);
});
document.addEventListener("acted", lookAgain);
for (;;) {
  await lookAgain();
  await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MILLISECONDS));
}

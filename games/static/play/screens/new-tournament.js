import { isSignedIn } from "../api/account.js";
import { createTournament } from "../api/tournaments.js";
import { rulesChoice } from "../set-up/rules-choice.js";
import { go } from "../shell/router.js";
import { KINDS, forecast } from "../tournament/words.js";
import { choice, field, form, offerField } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { label } from "../ui/words.js";
import { optionChoices } from "./set-up.js";
import { accountNeeded } from "./sign-in.js";

const FORMATS = {
  round_robin: "Everyone meets everyone. The fairest, and the longest.",
  swiss: "A few rounds, each against someone with a like score.",
  knockout: "Lose a match and you are out. The shortest.",
};
const MOST_GAMES_A_MATCH = { human: 25, bot: 1000, any: 1000 };

const number = (title, name, attributes, hint) =>
  field(title, { name, type: "number", inputmode: "numeric", min: 1, required: false, ...attributes }, hint);

export function newTournamentScreen({ signal }) {
  const heading = h("h1", null, "Organise a tournament");
  if (!isSignedIn()) return h("div", { class: "page" }, heading, accountNeeded("An organiser needs a name"));

  const card = ([format, about]) => [format, [h("strong", null, label(format)), h("small", null, about)]];
  const rounds = number("Rounds", "rounds", { max: 50 }, "Leave it empty for enough to find a winner.");
  const atOnce = number("Games at once", "games_at_once", { value: 1, max: 1000 }, "In a match of two bots.");
  const options = h("div", { class: "options" });
  const outlook = h("p", { role: "status" });
  const rules = rulesChoice("new-tournament", offerOptions, signal);
  const fields = [
    field("Name", { name: "name", maxlength: 100, autocomplete: "off", autocapitalize: "sentences" }),
    choice("Format", "format", Object.entries(FORMATS).map(card), "round_robin", {
      class: "choice cards three",
    }),
    choice("Who can enter", "kind", Object.entries(KINDS), "human"),
    h(
      "div",
      { class: "options" },
      number(
        "Games a match",
        "games_per_match",
        { value: 1, required: true },
        "One game is mostly luck. More make a fairer result.",
      ),
      atOnce,
      rounds,
    ),
    h(
      "div",
      { class: "forecast" },
      number("Entrants that you expect", "expected", { value: 8, min: 2 }),
      outlook,
    ),
    rules.element,
    options,
    h(
      "div",
      { class: "options" },
      number("Most entrants", "max_players", { min: 2 }, "Leave it empty for as many as the limits allow."),
      field(
        "Starts by itself at",
        { name: "starts_at", type: "datetime-local", max: "9999-12-30T00:00", required: false },
        "Your local time. Leave it empty to start it yourself.",
      ),
    ),
  ];
  const element = form({ class: "card tournament-form" }, fields, "Create the tournament", create);
  const inputs = element.elements;
  const picked = {};

  function offerOptions(isPreset) {
    if (isPreset) delete picked.after_hit;
    fill(options, optionChoices(rules.ruleset(), false, picked, "The better seed"));
  }

  async function create(values) {
    rules.remember();
    const { id } = await createTournament({ ...wishFrom(values), ...rules.wish() });
    await go(`/tournaments/${id}`);
  }

  function update() {
    offerField(rounds, inputs.format.value === "swiss");
    offerField(atOnce, inputs.kind.value !== "human");
    inputs.games_per_match.max = MOST_GAMES_A_MATCH[inputs.kind.value];
    const wrong = [inputs.expected, inputs.games_per_match, inputs.rounds].find(
      (one) => one.willValidate && !one.validity.valid,
    );
    const entrants = inputs.expected.valueAsNumber;
    const words = wrong
      ? `${wrong.labels[0].textContent}: ${wrong.validationMessage}`
      : entrants
        ? forecast(wishFrom(Object.fromEntries(new FormData(element))), entrants)
        : "Give a number, to see how long it would take.";
    if (outlook.textContent !== words) outlook.textContent = words;
  }

  element.addEventListener("input", update);
  options.addEventListener("change", ({ target }) => (picked[target.name] = target.value));
  offerOptions();
  update();
  return h("div", { class: "page" }, heading, element);
}

/** What is left empty is left out, and so gets the server's default. */
function wishFrom(values) {
  const { name, format, kind, visibility, after_hit, timer, first_shot, starts_at } = values;
  const numbers = ["games_per_match", "games_at_once", "rounds", "max_players"].filter((key) => values[key]);
  return {
    ...{ name, format, kind, visibility, options: { after_hit, timer, first_shot } },
    ...Object.fromEntries(numbers.map((key) => [key, Number(values[key])])),
    ...(starts_at && { starts_at: new Date(starts_at).toJSON() }),
  };
}

// Choosing a game. The choices and their defaults all come from `GET /rulesets`.

import { isManaged } from "../api/account.js";
import { forBrowser } from "../api/storage.js";
import { openTable } from "../api/tables.js";
import { clubmateField } from "../clubs/clubmates.js";
import { nameField } from "../people/name-field.js";
import { paceOf } from "../rules/game.js";
import { hasSeveralShots } from "../rules/turns.js";
import { rulesChoice } from "../set-up/rules-choice.js";
import { takeSeat } from "../shell/seat.js";
import { choice, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { duration, label } from "../ui/words.js";

const OPPONENTS = [
  ["computer", "The computer"],
  ["player", "Anyone with the link"],
  ["invite", "A player by name"],
];
const OPPONENTS_IN_A_CLUB = [OPPONENTS[0], ["player", "Anyone in your club"], ["invite", "A clubmate"]];
const PACES = [
  ["live", "in one sitting"],
  ["slow", "over days, with plans"],
];
const STARTS = { computer: "Start the game", player: "Open the table", invite: "Send the challenge" };

export async function setUpScreen({ query, signal }) {
  const last = forBrowser.get("set-up") ?? {};
  const opponent = query.has("invite")
    ? "invite"
    : query.get("opponent") === "player"
      ? "player"
      : "computer";
  const invite =
    (await clubmateField(query.get("invite"), signal)) ??
    nameField("Their username", { name: "invite", value: query.get("invite") }, { challengeable: true });
  const options = h("div", { class: "options" });
  const rules = rulesChoice("set-up", rulesChanged, signal);
  const opponents = isManaged() ? OPPONENTS_IN_A_CLUB : OPPONENTS;
  const fields = [rules.element, choice("Opponent", "opponent", opponents, opponent), options];
  const element = form({ class: "card" }, fields, STARTS[opponent], (values) => start(values, rules));
  // What the player has picked outlasts a change of ruleset or opponent. The rest follows the defaults.
  const picked = { computer: last.computer, pace: query.get("pace") };

  function offer() {
    const against = element.elements.opponent.value;
    const choices = optionChoices(rules.ruleset(), against === "computer", picked);
    fill(options, against === "invite" && invite, choices);
    element.lastChild.textContent = STARTS[against];
  }

  function rulesChanged(isPreset) {
    if (isPreset) delete picked.after_hit;
    offer();
  }

  element.addEventListener("change", ({ target }) => target.name === "opponent" && offer());
  options.addEventListener("change", ({ target }) => (picked[target.name] = target.value));
  offer();
  return h("div", { class: "page" }, h("h1", null, "Set up a game"), element);
}

export function optionChoices(rules, againstComputer, picked, host = "Mine") {
  const defaults = { visibility: "public", ...rules.defaults[againstComputer ? "computer" : "player"] };
  const offered = { ...rules.options, visibility: ["public", "private"] };
  const ask = (legend, name, words = label, values = offered[name]) => {
    const chosen = [picked[name], defaults[name], values[0]].find((value) => values.includes(value));
    return choice(
      legend,
      name,
      values.map((value) => [value, words(value)]),
      chosen,
    );
  };
  const explained = (name, note) => [label(name), " ", h("small", null, note)];
  const timerWords = (name) => {
    const shot = rules.timers[name]?.shot;
    if (!shot) return explained(name, "no hurry");
    if (paceOf(name) === "slow") return explained(name, `${duration(shot)} a move`);
    return explained(name, `${shot} s a ${hasSeveralShots(rules) ? "turn" : "shot"}`);
  };
  const askTimer = (pace) => {
    const suits = (name) => paceOf(name) === pace && (againstComputer || name !== "off");
    return ask("Timer", "timer", timerWords, offered.timer.filter(suits));
  };
  const pace = picked.pace === "slow" ? "slow" : "live";
  const timer = h("div", null, askTimer(pace));
  const paces = PACES.map(([name, note]) => [name, explained(name, note)]);
  // `input` reaches here first, so whatever else listens to the form finds the new timer in it.
  const oninput = ({ target }) => fill(timer, askTimer(target.value));
  const level = (name) => (name === "expert" ? explained(name, "remembers you") : label(name));
  return [
    againstComputer && ask("Computer’s level", "computer", level),
    !hasSeveralShots(rules) && ask("After a hit", "after_hit"),
    choice("Pace", "pace", paces, pace, { oninput }),
    timer,
    ask("First shot", "first_shot", (value) => (value === "host" ? host : label(value))),
    !isManaged() && ask("Who can find and watch it", "visibility"),
  ];
}

/** The pace is not sent, since the timer tells it. */
function start({ opponent, invite, visibility, computer, after_hit, timer, first_shot }, rules) {
  rules.remember();
  if (computer) forBrowser.set("set-up", { ...forBrowser.get("set-up"), computer });
  const against = opponent === "invite" ? { invite: invite.trim() } : { opponent };
  const options = { computer, after_hit, timer, first_shot };
  return takeSeat(() => openTable({ ...rules.wish(), visibility, options, ...against }));
}

// Choosing a game. The choices and their defaults all come from `GET /rulesets`.

import { rulesets } from "../api/rulesets.js";
import { forBrowser } from "../api/storage.js";
import { openTable } from "../api/tables.js";
import { nameField } from "../people/name-field.js";
import { paceOf } from "../rules/game.js";
import { takeSeat } from "../shell/seat.js";
import { choice, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { roster } from "../ui/waters-panel.js";
import { duration, label } from "../ui/words.js";

const OPPONENTS = [
  ["computer", "The computer"],
  ["player", "Anyone with the link"],
  ["invite", "A player by name"],
];
const PACES = [
  ["live", "in one sitting"],
  ["slow", "over days, with plans"],
];
const STARTS = { computer: "Start the game", player: "Open the table", invite: "Send the challenge" };

export function rulesetChoice(chosen) {
  const card = (rules) => [
    rules.name,
    [
      h("strong", null, label(rules.name)),
      h("small", null, rules.touching ? "Ships may touch." : "Ships never touch, even at a corner."),
      roster(rules),
    ],
  ];
  const known = rulesets.has(chosen) ? chosen : rulesets.keys().next().value;
  return choice("Ruleset", "ruleset", [...rulesets.values()].map(card), known, { class: "choice cards" });
}

export function setUpScreen({ query }) {
  const last = forBrowser.get("set-up") ?? {};
  const opponent = query.has("invite")
    ? "invite"
    : query.get("opponent") === "player"
      ? "player"
      : "computer";
  const invite = nameField(
    "Their username",
    { name: "invite", value: query.get("invite") },
    { challengeable: true },
  );
  const options = h("div", { class: "options" });
  const fields = [rulesetChoice(last.ruleset), choice("Opponent", "opponent", OPPONENTS, opponent), options];
  const element = form({ class: "card" }, fields, STARTS[opponent], start);
  // What the player has picked outlasts a change of ruleset or opponent. The rest follows the defaults.
  const picked = { computer: last.computer, pace: query.get("pace") };

  function offer() {
    const against = element.elements.opponent.value;
    const rules = rulesets.get(element.elements.ruleset.value);
    fill(options, against === "invite" && invite, optionChoices(rules, against === "computer", picked));
    element.lastChild.textContent = STARTS[against];
  }

  element.addEventListener("change", ({ target }) => {
    if (["ruleset", "opponent"].includes(target.name)) offer();
    else picked[target.name] = target.value;
  });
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
    return explained(name, paceOf(name) === "slow" ? `${duration(shot)} a move` : `${shot} s a shot`);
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
    ask("After a hit", "after_hit"),
    choice("Pace", "pace", paces, pace, { oninput }),
    timer,
    ask("First shot", "first_shot", (value) => (value === "host" ? host : label(value))),
    ask("Who can find and watch it", "visibility"),
  ];
}

/** The pace is not sent, since the timer tells it. */
function start({ ruleset, opponent, invite, visibility, pace, ...options }) {
  forBrowser.set("set-up", {
    ...forBrowser.get("set-up"),
    ruleset,
    ...(options.computer && { computer: options.computer }),
  });
  const against = opponent === "invite" ? { invite: invite.trim() } : { opponent };
  return takeSeat(() => openTable({ ruleset, visibility, options, ...against }));
}

// A tournament's settings as a form: for a new one, for one that is open, and for one that has started.

import { rulesets, timerLengths } from "../api/rulesets.js";
import { isSlow, paceOf } from "../rules/game.js";
import { optionChoices } from "../screens/set-up.js";
import { rulesChoice } from "../set-up/rules-choice.js";
import { choice, field, form, offerField } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { duration, label } from "../ui/words.js";
import { KINDS, forecast } from "./words.js";

/** @typedef {(wish: object) => Promise<void>} Save It gets the settings as the API takes them. */

const FORMATS = {
  round_robin: "Everyone meets everyone. The fairest, and the longest.",
  swiss: "A few rounds, each against someone with a like score.",
  knockout: "Lose a match and you are out. The shortest.",
  arena: "Come and go as you like, and play as many games as you can.",
};
const NEXT_ROUND = { automatic: "As soon as it can", manual: "When I say" };
const REPEATS = { "": "Never", daily: "Every day", weekly: "Every week" };
const MOST_GAMES_A_MATCH = { human: 25, bot: 1000, any: 1000 };
const NUMBERS = ["games_per_match", "games_at_once", "rounds", "minutes", "max_players"];
const NEW = {
  format: "round_robin",
  kind: "human",
  games_per_match: 1,
  games_at_once: 1,
  next_round: "automatic",
  time_zone: null,
};

/** @type {(title: string, name: string, attributes: object, hint?: string) => HTMLElement} */
const number = (title, name, attributes, hint) =>
  field(title, { name, type: "number", inputmode: "numeric", min: 1, required: false, ...attributes }, hint);

/** @type {(present: object) => HTMLElement[]} */
function wordFields({ name, description = "" }) {
  const prose = { autocomplete: "off", autocapitalize: "sentences" };
  const about = field("Description", {
    name: "description",
    rows: 2,
    maxlength: 2000,
    required: false,
    ...prose,
  });
  about.querySelector("textarea").value = description;
  return [field("Name", { name: "name", value: name, maxlength: 100, ...prose }), about];
}

/** @type {(present: object) => HTMLElement} */
const minutesField = ({ minutes }) =>
  number(
    "Minutes",
    "minutes",
    { value: minutes ?? 45, max: 720, required: true },
    "How long the arena runs.",
  );

/** @type {(present: object) => HTMLElement} */
const nextRoundChoice = ({ next_round: chosen }) =>
  choice("Each next round starts", "next_round", Object.entries(NEXT_ROUND), chosen);

/**
 * As a `datetime-local` field holds it.
 * @param {string} time
 */
function onThisClock(time) {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON().slice(0, 16);
}

/**
 * @param {?object} tournament One that is open, or null for a new one.
 * @param {Save} save For one that is open, it gets only what has changed.
 * @param {AbortSignal} signal
 * @param {?{members: number}} [club] Whose a new one is to be.
 */
export function settingsForm(tournament, save, signal, club) {
  const present = tournament ?? (club ? { ...NEW, format: "swiss" } : NEW);
  const card = ([format, about]) => [format, [h("strong", null, label(format)), h("small", null, about)]];
  const length = number(
    "Games a match",
    "games_per_match",
    { value: present.games_per_match, required: true },
    "One game is mostly luck. More make a fairer result.",
  );
  const rounds = number(
    "Rounds",
    "rounds",
    { value: present.rounds, max: 50 },
    "Leave it empty for enough to find a winner.",
  );
  const atOnce = number(
    "Games at once",
    "games_at_once",
    { value: present.games_at_once, max: 1000 },
    "In a match of two bots.",
  );
  const [minutes, nextRound] = [minutesField(present), nextRoundChoice(present)];
  const repeat = choice("Repeats", "repeat", Object.entries(REPEATS), present.repeat ?? "");
  const options = h("div", { class: "options" });
  const outlook = h("p", { role: "status" });
  const rules = rulesChoice("new-tournament", offerOptions, signal, tournament);
  const fields = [
    wordFields(present),
    choice("Format", "format", Object.entries(FORMATS).map(card), present.format, { class: "choice cards" }),
    choice("Who can enter", "kind", Object.entries(KINDS), present.kind),
    h("div", { class: "options" }, length, atOnce, rounds, minutes),
    nextRound,
    h(
      "div",
      { class: "forecast" },
      number("Entrants that you expect", "expected", { value: club ? Math.max(club.members - 1, 2) : 8, min: 2 }),
      outlook,
    ),
    rules.element,
    options,
    h(
      "div",
      { class: "options" },
      number(
        "Most entrants",
        "max_players",
        { value: present.max_players, min: 2 },
        "Leave it empty for as many as the limits allow.",
      ),
      field(
        "Starts by itself at",
        {
          name: "starts_at",
          type: "datetime-local",
          value: present.starts_at && onThisClock(present.starts_at),
          max: "9999-12-30T00:00",
          required: false,
        },
        "Your local time. Leave it empty to start it yourself.",
      ),
    ),
    repeat,
  ];
  const element = form(
    { class: "card tournament-form" },
    fields,
    tournament ? "Save the changes" : "Create the tournament",
    () => {
      if (!tournament) rules.remember();
      return save(tournament ? changes(atFirst, wish()) : wish());
    },
  );
  const inputs = element.elements;
  const picked = tournament
    ? { ...tournament.options, pace: paceOf(tournament.options.timer), visibility: tournament.visibility }
    : {};
  const wish = () => ({ ...wishFrom(element, present), ...rules.wish() });

  /** @param {boolean} [isPreset] */
  function offerOptions(isPreset) {
    if (isPreset) delete picked.after_hit;
    fill(options, optionChoices(rules.ruleset(), false, picked, "The better seed"));
    // A club's is always private.
    if (club || tournament?.club) options.querySelector("fieldset:has([name='visibility'])").remove();
  }

  function update() {
    const arena = inputs.format.value === "arena";
    offerField(length, !arena);
    offerField(rounds, inputs.format.value === "swiss");
    offerField(atOnce, inputs.kind.value !== "human" && !arena);
    offerField(minutes, arena);
    set(nextRound, { hidden: arena, disabled: arena });
    set(repeat, { hidden: !inputs.starts_at.value, disabled: !inputs.starts_at.value });
    inputs.games_per_match.max = MOST_GAMES_A_MATCH[inputs.kind.value];
    const wrong = [inputs.expected, inputs.games_per_match, inputs.rounds].find(
      (one) => one.willValidate && !one.validity.valid,
    );
    const entrants = inputs.expected.valueAsNumber;
    const words = wrong
      ? `${wrong.labels[0].textContent}: ${wrong.validationMessage}`
      : entrants
        ? forecast(wish(), entrants)
        : "Give a number, to see how long it would take.";
    if (outlook.textContent !== words) outlook.textContent = words;
  }

  element.addEventListener("input", update);
  options.addEventListener("change", ({ target }) => (picked[target.name] = target.value));
  offerOptions();
  update();
  const atFirst = wish();
  return element;
}

/**
 * For the rounds to come.
 * @param {object} tournament One that has started.
 * @param {Save} save It gets only what has changed.
 */
export function runningForm(tournament, save) {
  const { format, round, rounds, options } = tournament;
  const timers = rulesets.values().next().value.options.timer;
  const offered = timers.filter((name) => name !== "off" && (paceOf(name) === "slow") === isSlow(tournament));
  const words = (name) => [
    name,
    [label(name), " ", h("small", null, `${duration(timerLengths(name).shot)} a move`)],
  ];
  const fields = [
    wordFields(tournament),
    tournament.you_may.includes("edit") && [
      choice("Timer, for games of later rounds", "timer", offered.map(words), options.timer),
      format === "swiss" &&
        number("Rounds", "rounds", { value: rounds, min: round, max: 50, required: true }),
      format === "arena" ? minutesField(tournament) : nextRoundChoice(tournament),
    ],
  ];
  const element = form({ class: "card" }, fields, "Save the changes", () =>
    save(changes(atFirst, wishFrom(element, tournament))),
  );
  const atFirst = wishFrom(element, tournament);
  return element;
}

/**
 * What is left empty is null, and so gets the server's default.
 * @param {HTMLFormElement} element
 * @param {object} present
 */
function wishFrom(element, present) {
  const values = Object.fromEntries(new FormData(element));
  const { name, description, format, kind, visibility, after_hit, timer, first_shot, next_round } = values;
  const { starts_at: startsAt, repeat } = values;
  const given = NUMBERS.filter((key) => values[key]).map((key) => [key, Number(values[key])]);
  return {
    ...{ name, description, format, kind, visibility, next_round, options: { after_hit, timer, first_shot } },
    ...{ rounds: null, minutes: null, max_players: null, ...Object.fromEntries(given) },
    starts_at: startsAt ? new Date(String(startsAt)).toJSON() : null,
    repeat: repeat || null,
    time_zone: repeat ? (present.time_zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone) : null,
  };
}

/**
 * So that nothing is undone which another organiser changed while the form was open.
 * @param {object} before
 * @param {object} after
 */
function changes(before, after) {
  const differs = (name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]);
  const withRules = ["ruleset", "rules"].some(differs) ? ["ruleset", "rules", "options"] : [];
  return Object.fromEntries(
    Object.entries(after).filter(([name]) => differs(name) || withRules.includes(name)),
  );
}

// A table's rules and options in plain words: as phrases for a list, and as sentences for those who play.

import { rulesets } from "../api/rulesets.js";
import { hasSalvos, hasSeveralShots } from "../rules/turns.js";
import { h } from "./dom.js";
import { count, label, listed } from "./words.js";

/** @typedef {import("../rules/turns.js").Rules} Rules */

const MOST_SHIPS_IN_A_PHRASE = 10;
const TIMERS = { off: "No timer", daily: "Slow: a day a move", three_days: "Slow: three days a move" };

/** @type {(board: import("../rules/squares.js").Board) => string} */
export const sizeOf = ({ columns, rows }) => `${columns} by ${rows}`;

/**
 * "5 ships of 5, 4, 3, 3 and 2 squares", or with more than `mostListed`, "12 ships of 2 to 5 squares".
 * @type {(rules: Rules, mostListed?: number) => string}
 */
function fleetOf({ ships }, mostListed = Infinity) {
  const lengths = ships.flatMap((kind) => Array(kind.count).fill(kind.length)).sort((a, b) => b - a);
  const alike = lengths[0] === lengths.at(-1);
  const spread = lengths.length > mostListed ? `${lengths.at(-1)} to ${lengths[0]}` : listed(lengths.map(String));
  const sizes = alike ? count(lengths[0], "square") : `${spread} squares`;
  return `${count(lengths.length, "ship")} of ${sizes}`;
}

/** @type {(rules: Rules, afterHit?: string) => string} */
function turnPhrase(rules, afterHit) {
  if (!hasSeveralShots(rules)) return afterHit === "fire_again" ? "A hit fires again" : "One shot a turn";
  const shots = rules.shots === "afloat" ? "A shot for each ship afloat" : `${rules.shots} shots a turn`;
  return `${shots}, ${hasSalvos(rules) ? "fired together" : "one by one"}`;
}

/**
 * A ranked ruleset is known by its name. Any other rules are spelt out.
 * @param {{ruleset: string, rules: Rules, options: object}} table A game or a tournament.
 * @returns {string[]}
 */
export function rulePhrases({ ruleset, rules, options }) {
  const spelt = [
    sizeOf(rules.board),
    fleetOf(rules, MOST_SHIPS_IN_A_PHRASE),
    !rules.touching && "No touching",
    rules.hits_name_ship && "Hits name the ship",
  ];
  const known = rulesets.get(ruleset)?.ranked;
  return [label(ruleset), ...(known ? [] : spelt), turnPhrase(rules, options.after_hit)].filter(Boolean);
}

/**
 * The facts of a game or a tournament, as short phrases.
 * @param {object} table
 * @returns {string[]}
 */
export function termsOf(table) {
  const { ranked, options, visibility, rematch_of, tournament } = table;
  return [
    ...rulePhrases(table),
    tournament && "Tournament",
    ranked && "Ranked",
    rematch_of && !options.computer && "Unrated",
    options.computer && `${label(options.computer)} computer`,
    TIMERS[options.timer] ?? `${label(options.timer)} timer`,
    visibility === "private" && "Private",
  ].filter(Boolean);
}

/** @type {(rules: Rules, afterHit?: string) => string} */
export function turnSentence(rules, afterHit) {
  if (!hasSeveralShots(rules)) {
    return afterHit === "fire_again"
      ? "You keep firing for as long as you keep hitting."
      : "You get one shot a turn.";
  }
  const shots =
    rules.shots === "afloat" ? "one shot a turn for each of your ships afloat" : `${rules.shots} shots a turn`;
  const answers = hasSalvos(rules)
    ? "You mark them all, and fire them as one salvo."
    : "Each is answered before you fire the next.";
  return `You get ${shots}. ${answers}`;
}

/**
 * The whole rules, as a list of sentences.
 * @param {Rules} rules
 * @param {string} [afterHit] The table's option. A turn of one shot cannot be told without it.
 * @returns {HTMLElement}
 */
export function ruleList(rules, afterHit) {
  const sentences = [
    `The board is ${rules.board.columns} squares across and ${rules.board.rows} down.`,
    `Each side has ${fleetOf(rules)}.`,
    rules.touching ? "Ships may touch." : "Ships may not touch, even at a corner.",
    (afterHit || hasSeveralShots(rules)) && turnSentence(rules, afterHit),
    rules.hits_name_ship && "A hit tells you which ship it struck.",
  ];
  return h(
    "ul",
    { class: "bullets rule-list" },
    sentences.filter(Boolean).map((sentence) => h("li", null, sentence)),
  );
}

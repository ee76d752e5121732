// The review of an ended game: skill beside luck, who was ahead, and the shots that cost most.

import { seatsFrom } from "../rules/game.js";
import { lineChart } from "../ui/chart.js";
import { fill, h, set } from "../ui/dom.js";
import { count, nameOf, who, whose } from "../ui/words.js";
import { readAnalysis } from "./analysis.js";
import { secondTry } from "./second-try.js";

const FEWEST_SHOTS = 10;
// A fleet is easy or hard to find if Expert needs this many fewer or more shots than usual.
const NOTABLE_SHOTS = 4;

/**
 * For the end of the viewer's own game: a sentence, and a section for the rest.
 * @param {object} game
 * @param {AbortSignal} signal
 * @returns {HTMLElement[]} Neither, if they chose too few shots.
 */
export function ownReview(game, signal) {
  const chosen = game.shots.filter(({ seat, automatic }) => seat === game.you && !automatic);
  if (chosen.length < FEWEST_SHOTS) return [];
  const sentence = h("p", { class: "verdict" }, "Reviewing your shots…");
  const section = h("div", { class: "page review", hidden: true });
  readAnalysis(game.id, signal).then(
    (analysis) => {
      sentence.textContent = verdictOn(game, analysis, game.you) ?? "Your review is below.";
      fill(section, h("h2", null, "Your review"), reviewOf(game, analysis, [game.you]));
      set(section, { hidden: false });
    },
    () => (sentence.textContent = "The review could not be read. Replay and analysis tries again."),
  );
  return [sentence, section];
}

/**
 * @param {object} game
 * @param {object} analysis
 * @param {number} seat
 * @returns {?string}
 */
export function verdictOn(game, analysis, seat) {
  const { played_like: skill, luck_added: added } = analysis.players[seat];
  if (skill === null) return null;
  // Rounded so that the two add up to the shots that were fired.
  const luck = Math.round(skill + added) - Math.round(skill);
  const fortune = luck ? `${Math.abs(luck)} ${luck > 0 ? "unlucky" : "lucky"}` : "neither lucky nor unlucky";
  const were = seat === game.you ? "were" : "was";
  return `${who(game, seat)} played like ${Math.round(skill)} shots, and ${were} ${fortune}.`;
}

/**
 * @param {object} game
 * @param {object} analysis
 * @param {number[]} seats Whose fleets and shots to go through.
 */
export function reviewOf(game, analysis, seats) {
  const ofSeat = (seat) => {
    const { fleet_shots: shots, costliest } = analysis.players[seat];
    const [title, tries] = [`${whose(game, seat)} costliest shots`, h("div", { class: "second-tries" })];
    const draw = () =>
      fill(
        tries,
        costliest.map((costly) => secondTry(game, costly)),
      );
    // Both players' would be six more boards, so they wait to be asked for.
    const folded = seats.length > 1;
    if (!folded) draw();
    return [
      shots !== null && h("p", null, howHidden(whose(game, seat), shots, analysis.random_fleet_shots)),
      costliest.length > 0 &&
        (folded
          ? h("details", { ontoggle: draw }, h("summary", null, title), tries)
          : [h("h3", null, title), tries]),
    ];
  };
  return [whoWasAhead(game, analysis), seats.map(ofSeat)];
}

/**
 * @param {string} owners
 * @param {number} shots
 * @param {number} usual
 */
function howHidden(owners, shots, usual) {
  const how = Math.abs(shots - usual) < NOTABLE_SHOTS ? "about as hard to find as most" : null;
  const needs = `Expert needs about ${Math.round(shots)} shots for it, and ${Math.round(usual)} for a random one`;
  return `${owners} fleet was ${how ?? (shots < usual ? "easy to find" : "hard to find")}: ${needs}.`;
}

/**
 * The lead is how many fewer shots one could expect to need than the other.
 * @param {object} game
 * @param {object} analysis
 */
function whoWasAhead(game, { shots }) {
  const [near, far] = seatsFrom(game);
  const left = {};
  const points = shots.flatMap(({ number, shots_left: count }) => {
    if (count !== null) left[game.shots[number - 1].seat] = count;
    return near in left && far in left ? [{ value: left[far] - left[near] }] : [];
  });
  if (points.length < 2) return null;
  const most = Math.ceil(Math.max(1, ...points.map(({ value }) => Math.abs(value))) / 5) * 5;
  const ahead = points.filter(({ value }) => value > 0).length;
  const [upper, lower] = [near === game.you ? "you were" : `${nameOf(game, near)} was`, nameOf(game, far)];
  return h(
    "section",
    { class: "card" },
    h("h3", null, "Who was ahead"),
    lineChart({
      points,
      range: [most, -most],
      ends: ["The start", "The end"],
      summary: `For ${ahead} of ${count(points.length, "shot")}, ${upper} ahead`,
      words: Math.abs,
    }),
    h(
      "p",
      { class: "aside" },
      `The lead, in shots still needed. Above the middle ${upper} ahead, and below it ${lower} was.`,
    ),
  );
}

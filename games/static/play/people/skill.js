// How well a player fires, apart from their luck, and how that has changed.

import { client } from "../api/client.js";
import { rankedRulesets } from "../api/rulesets.js";
import { lineChart } from "../ui/chart.js";
import { h } from "../ui/dom.js";
import { count, day, label } from "../ui/words.js";

/** @import { Skill } from "/client.js" */

/**
 * A card for each ruleset that they have played.
 * @param {string} username
 * @param {AbortSignal} signal
 */
export async function skillCards(username, signal) {
  const read = ({ name }) => client.skill(username, { ruleset: name }, { signal });
  return (await Promise.all(rankedRulesets().map(read))).filter(({ games }) => games > 0).map(skillCard);
}

// Wider than this, an interval takes in several levels.
const WIDEST_INTERVAL = 5;

/** @param {Skill["searching"]} part */
const isSure = ({ interval: [low, high] }) => high - low <= WIDEST_INTERVAL;

/** @param {Skill} skill */
function skillCard({
  ruleset,
  shots,
  interval,
  level,
  games,
  pending,
  searching,
  finishing,
  over_time: times,
}) {
  const [low, high] = interval.map((end) => end.toFixed(1));
  const waiting = pending > 0 ? `, with ${pending} more still to be measured` : "";
  return h(
    "section",
    { class: "card" },
    h("h2", null, `${label(ruleset)} skill`),
    h(
      "p",
      null,
      h("strong", null, `${shots.toFixed(1)} shots`),
      ` to sink a random fleet, which is nearest to ${label(level)}. Fewer are better.`,
    ),
    [searching, finishing].every(isSure) &&
      h(
        "p",
        null,
        `Searching is like ${label(searching.level)}’s, and finishing a ship like ${label(finishing.level)}’s.`,
      ),
    times.length > 1 && overTime(times),
    h(
      "p",
      { class: "aside" },
      `It is from the choices in ${count(games, "game")}${waiting}, and not from their luck. The truth is likely to be from ${low} to ${high}.`,
    ),
  );
}

/**
 * Fewer shots are higher up, so that a rising line is good news.
 * @param {Skill["over_time"]} times
 */
function overTime(times) {
  const points = times.map(({ shots, interval: [low, high] }) => ({ value: shots, low, high }));
  const best = Math.floor(Math.min(...points.map(({ low }) => low)) / 2) * 2;
  const worst = Math.ceil(Math.max(...points.map(({ high }) => high)) / 2) * 2;
  const [first, last] = [times[0], times.at(-1)];
  const summary = `From ${first.shots.toFixed(1)} shots at first to ${last.shots.toFixed(1)} lately`;
  return lineChart({ points, range: [best, worst], ends: [day(first.until), day(last.until)], summary });
}

// Boards, fleets, options and timer lengths are the server's data, so a new ruleset needs no new code here.

import { ONCE, client } from "./client.js";

/** The `ruleset` of a game whose rules are no ruleset's. */
export const CUSTOM = "custom";

export const rulesets = new Map();

export async function loadRulesets() {
  for (const rules of await client.rulesets().all()) rulesets.set(rules.name, rules);
}

/** @type {() => object[]} */
export const rankedRulesets = () => [...rulesets.values()].filter(({ ranked }) => ranked);

/**
 * All that a game's `ruleset` can be.
 * @type {() => string[]}
 */
export const rulesetNames = () => [...rulesets.keys(), CUSTOM];

/**
 * In seconds, or nothing for no timer. They are the site's, and the same under any rules.
 * @type {(timer: string) => ?{place: number, shot: number, away: number}}
 */
export const timerLengths = (timer) => rulesets.values().next().value.timers[timer];

/**
 * The rules as a table would have them, and a random fleet. It throws the cause if they cannot be played.
 * @type {(wish: {ruleset: string, rules: object}, signal: AbortSignal) => Promise<{rules: object, fleet: object[]}>}
 */
export const sampleLayout = (wish, signal) => client.sampleLayout(wish, { ...ONCE, signal });

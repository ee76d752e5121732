// Boards, fleets, options and timer lengths are the server's data, so a new ruleset needs no new code here.

import { get } from "./http.js";

export const rulesets = new Map();

export async function loadRulesets() {
  for (const rules of (await get("/rulesets")).results) rulesets.set(rules.name, rules);
}

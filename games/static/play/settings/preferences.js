import { ApiError } from "/client.js";
import { client } from "../api/client.js";
import { rulesetNames, rulesets } from "../api/rulesets.js";
import { choice, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/messages.js";
import { label } from "../ui/words.js";

const CHALLENGERS = [
  ["anyone", "Anyone"],
  ["accounts", "Anyone but guests"],
  ["following", "Those I follow"],
  ["nobody", "Nobody"],
];
const YES_OR_NO = [
  ["true", "Yes"],
  ["false", "No"],
];
const NONE_TICKED = "Tick at least one ruleset and one timer. To take no challenges, choose Nobody.";

export async function preferences(signal) {
  const saved = await client.preferences({ signal });
  const timers = [...new Set([...rulesets.values()].flatMap((rules) => Object.keys(rules.timers)))].filter(
    (name) => name !== "off",
  );
  const ticks = (legend, name, values) =>
    choice(
      legend,
      name,
      values.map((one) => [one, label(one)]),
      saved[name],
    );
  const fields = [
    choice("Who can challenge me", "challenges", CHALLENGERS, saved.challenges),
    ticks("Rulesets that I accept", "rulesets", rulesetNames()),
    ticks("Timers that I accept", "timers", timers),
    choice("Accept challenges to slow games", "slow_games", YES_OR_NO, String(saved.slow_games)),
    choice("Show others when I am online", "show_online", YES_OR_NO, String(saved.show_online)),
  ];

  async function save({ challenges, slow_games: slow, show_online: online }, all) {
    const body = {
      challenges,
      rulesets: all.getAll("rulesets"),
      timers: all.getAll("timers"),
      slow_games: slow === "true",
      show_online: online === "true",
    };
    if (!body.rulesets.length || !body.timers.length)
      throw new ApiError({ status: 422, code: "invalid", detail: NONE_TICKED });
    await client.setPreferences(body);
    toast("Your preferences are saved.");
  }

  return h(
    "section",
    null,
    h("h2", null, "Preferences"),
    form({ class: "card" }, fields, "Save preferences", save),
  );
}

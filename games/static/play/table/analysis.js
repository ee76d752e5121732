// How good, and how lucky, the shots of an ended game were.

import { client } from "../api/client.js";
import { pause } from "../api/time.js";
import { seatsFrom } from "../rules/game.js";
import { hasSalvos } from "../rules/turns.js";
import { h, svg } from "../ui/dom.js";
import { percent, signed, whose } from "../ui/words.js";

const ASK_AGAIN_MILLISECONDS = 1000;

export async function readAnalysis(id, signal) {
  for (;;) {
    const reply = await client.analysis(id, { signal });
    if (reply) return reply;
    // The server is still working it out.
    await pause(ASK_AGAIN_MILLISECONDS, signal);
  }
}

export function judgement({ chance, best_chance, best_square, estimated }) {
  const odds = `Its chance to hit was ${estimated ? "an estimated " : ""}${percent(chance)}.`;
  if (isBest({ chance, best_chance })) return `${odds} No square ${estimated ? "looked" : "was"} better.`;
  return `${odds} The best square, ◇ ${best_square}, had ${estimated ? "about " : ""}${percent(best_chance)}.`;
}

// Squares that are equally good can differ in the last digits.
export const isBest = ({ chance, best_chance }) => best_chance - chance < 1e-6;

export function scorecards(game, analysis) {
  const card = (seat) => {
    const { accuracy, luck } = analysis.players.find((player) => player.seat === seat);
    const shots = analysis.shots.filter(({ number }) => game.shots[number - 1].seat === seat);
    const figure = (name, value) => h("div", null, h("dt", null, name), h("dd", null, value));
    return h(
      "section",
      { class: "card scorecard" },
      h("h3", null, `${whose(game, seat)} shots`),
      h(
        "dl",
        null,
        figure("Fired", shots.length),
        figure("Accuracy", accuracy === null ? "–" : percent(accuracy)),
        figure("Luck", `${signed((Math.round(luck * 10) / 10).toFixed(1))} hits`),
      ),
      shots.length > 0 && bars(shots),
    );
  };
  return [
    h("div", { class: "pair" }, seatsFrom(game).map(card)),
    h(
      "p",
      { class: "aside" },
      "Each bar is a shot’s chance to hit, from what the shooter knew; the line is the best chance on offer. ",
      "Accuracy is how near the bars come to the line. Luck is how many more hits landed than the chances promised.",
      hasSalvos(game.rules) && " In a salvo, the best chance is among the squares that it had not yet called.",
    ),
    analysis.estimated &&
      h(
        "p",
        { class: "aside" },
        "These figures are estimates. For some shots there were too many possible layouts to count, so a sample was used.",
      ),
  ];
}

function bars(shots) {
  const steps = shots.map(({ best_chance }, index) => `${index ? "V" : "M0 "}${1 - best_chance}h1`);
  return svg(
    "svg",
    {
      viewBox: `0 0 ${Math.max(shots.length, 20)} 1`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "Each shot’s chance to hit. Step through the replay to hear them.",
    },
    shots.map(({ number, chance }, index) =>
      svg("rect", { "data-shot": number, x: index + 0.1, y: 1 - chance, width: 0.8, height: chance }),
    ),
    svg("path", { d: steps.join("") }),
  );
}

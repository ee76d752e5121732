// An ended game, shot by shot.

import { client } from "../api/client.js";
import { seatsFrom } from "../rules/game.js";
import { salvoOf } from "../rules/turns.js";
import { deadEnd } from "../shell/router.js";
import { isBest, judgement, readAnalysis, scorecards } from "../table/analysis.js";
import { reviewOf, verdictOn } from "../table/review.js";
import { button, linkButton } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { sentenceFor } from "../ui/messages.js";
import { rulePhrases } from "../ui/terms.js";
import { legend, watersPanel } from "../ui/waters-panel.js";
import { outcomeOf, reasonOf, tellShot } from "../ui/words.js";

const STEP_MILLISECONDS = 800;

export async function replayScreen({ parts: [id], signal }) {
  const live = await client.live(id, { signal, presence: false });
  const { game } = live;
  live.close();
  if (!game.result) return deadEnd("A game can be replayed once it has ended.");
  if (!game.shots.length) return deadEnd("No shot was fired in this game, so there is nothing to replay.");

  const { rules } = game;
  const panels = seatsFrom(game)
    .toReversed()
    .map((seat) => ({ seat, ...watersPanel(game, rules, seat) }));
  const caption = h("div", { class: "caption", role: "status" });
  const cards = h("div", null, h("p", { class: "empty" }, "Working out the chances…"));
  const controls = transport(game.shots.length, draw, signal);
  let analysis;

  function draw(number) {
    const shot = game.shots[number - 1];
    const odds = analysis?.shots.find((one) => one.number === number);
    const salvo = shot ? salvoOf(game, shot) : [];
    const called = salvo.filter((one) => one.number > number).map(({ square }) => square);
    for (const panel of panels) {
      const struck = shot && shot.seat !== panel.seat;
      const best = struck && odds && !isBest(odds) && odds.best_square;
      const pointers = struck ? { latest: [shot.square], marked: called, best } : { latest: [] };
      panel.draw({ ...game, shots: game.shots.slice(0, number) }, pointers);
    }
    const place = salvo.length > 1 ? `, number ${salvo.length - called.length} in a salvo of ${salvo.length}` : "";
    const story = shot
      ? `Shot ${number} of ${game.shots.length}${place}. ${tellShot(game, shot)}`
      : "Before the first shot.";
    fill(caption, h("strong", null, story), " ", h("span", null, odds && judgement(odds)));
    for (const bar of cards.querySelectorAll("[data-shot]"))
      set(bar, { class: Number(bar.dataset.shot) === number && "now" });
  }

  readAnalysis(id, signal).then(
    (found) => {
      analysis = found;
      const verdicts = seatsFrom(game).map((seat) => verdictOn(game, analysis, seat));
      fill(cards, h("p", { class: "verdict" }, verdicts.filter(Boolean).join(" ")), scorecards(game, analysis), reviewOf(game, analysis, seatsFrom(game)));
      draw(controls.position());
    },
    (error) => signal.aborted || fill(cards, h("p", { class: "fault" }, sentenceFor(error))),
  );
  draw(0);
  return h(
    "div",
    { class: "game" },
    h(
      "div",
      { class: "heading" },
      h("div", null, h("h1", null, "Replay"), h("p", null, `${outcomeOf(game)}. ${reasonOf(game)}`)),
      linkButton("Result", `#/games/${id}`),
    ),
    h("div", { class: "card transport" }, controls.element, caption),
    h(
      "div",
      { class: "seas", vars: rules.board },
      panels.map(({ element }) => element),
    ),
    legend(rules),
    h("p", { class: "footnotes" }, rulePhrases(game).join(" · ")),
    h("section", null, h("h2", null, "Analysis"), cards),
  );
}

function transport(total, onMove, signal) {
  const slider = h("input", { type: "range", min: 0, max: total, value: 0, "aria-label": "Shot" });
  const position = () => slider.valueAsNumber;
  const play = button("Play", () => (playing ? stop() : start()), { class: "primary" });
  let playing = null;

  function moveTo(number) {
    slider.value = number;
    onMove(position());
    if (position() === total) stop();
  }

  function start() {
    play.textContent = "Pause";
    playing = setInterval(() => moveTo(position() + 1), STEP_MILLISECONDS);
    moveTo(position() === total ? 0 : position() + 1);
  }

  function stop() {
    clearInterval(playing);
    playing = null;
    play.textContent = "Play";
  }

  const byHand = (steps) => () => {
    stop();
    moveTo(position() + steps);
  };
  slider.addEventListener("input", byHand(0));
  signal.addEventListener("abort", stop);
  const back = button("‹", byHand(-1), { "aria-label": "Previous shot", class: "step" });
  const forward = button("›", byHand(1), { "aria-label": "Next shot", class: "step" });
  return { element: h("div", { class: "actions" }, back, play, forward, slider), position };
}

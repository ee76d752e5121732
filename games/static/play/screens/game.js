// A game at any stage, for its players and for spectators.

import { rulesets } from "../api/rulesets.js";
import { isPlaying, mustPlace } from "../rules/game.js";
import { deadEnd, focusHeading } from "../shell/router.js";
import { leaveSeat, openGame } from "../shell/seat.js";
import { battleView } from "../table/battle.js";
import { ending } from "../table/ending.js";
import { placingView } from "../table/placing.js";
import { statusStrip } from "../table/status.js";
import { waitingView } from "../table/waiting.js";
import { warnings } from "../table/warnings.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { sentenceFor } from "../ui/messages.js";
import { shareLink } from "../ui/share.js";
import { nameOf, termsOf } from "../ui/words.js";

export async function gameScreen({ parts: [id], signal }) {
  const live = await openGame(id, signal);
  const rules = rulesets.get(live.game.ruleset);
  const [epilogue, stage, footnotes] = [h("div"), h("div"), h("div", { class: "footnotes" })];
  const screen = h(
    "div",
    { class: "game" },
    statusStrip(live, rules, signal),
    epilogue,
    stage,
    warnings(live, signal),
    footnotes,
  );
  let view;
  let staging;
  let ended = false;

  live.watch(({ game, failure }) => {
    if (failure) return fill(screen, deadEnd(sentenceFor(failure)));
    if (viewFor(game) !== view) {
      view = viewFor(game);
      staging?.abort();
      staging = new AbortController();
      fill(stage, view?.(live, rules, AbortSignal.any([signal, staging.signal])));
      fill(footnotes, smallPrint(game));
      if (screen.isConnected) moveFocus(game, stage);
    }
    if (game.result && !ended) {
      ended = true;
      fill(epilogue, ending(game, signal));
      fill(footnotes, smallPrint(game));
      if (screen.isConnected) focusHeading();
    }
  }, signal);
  return screen;
}

function viewFor(game) {
  if (game.status === "waiting") return waitingView;
  if (game.players.length < 2) return null;
  return mustPlace(game) ? placingView : battleView;
}

/** A player lands on the enemy's waters, ready to fire by keyboard. */
function moveFocus(game, stage) {
  focusHeading();
  const cursor = stage.querySelector("[data-target] [tabindex='0']");
  if (isPlaying(game)) cursor?.focus({ preventScroll: true });
}

function smallPrint(game) {
  const begun = game.players.length === 2;
  const ratings = game.ranked && game.players.map(({ seat, rating }) => `${nameOf(game, seat)} ${rating}`);
  const facts = [game.you === null && begun && "You are watching", ...termsOf(game), ...(ratings || [])];
  const shareable = begun && game.visibility === "public";
  return [
    h("p", null, facts.filter(Boolean).join(" · ")),
    shareable &&
      h("details", null, h("summary", null, "Share this game"), shareLink(game, "Link for spectators")),
    begun && isPlaying(game) && button("Forfeit", leaveSeat, { class: "quiet" }),
  ];
}

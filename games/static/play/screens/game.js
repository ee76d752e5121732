// A game at any stage, for its players and for spectators.

import { isSignedIn } from "../api/account.js";
import { blockButton, otherPerson } from "../people/block.js";
import { reportButton } from "../people/report.js";
import { isPlaying, isSlow, mustPlace } from "../rules/game.js";
import { leaveGame } from "../shell/leaving.js";
import { andBack, failedScreen, focusBoard, focusHeading } from "../shell/router.js";
import { openGame } from "../shell/seat.js";
import { siteNotes } from "../shell/site-notes.js";
import { markSeen } from "../shell/unseen-endings.js";
import { battleView } from "../table/battle.js";
import { ending } from "../table/ending.js";
import { placingView } from "../table/placing.js";
import { ownReview } from "../table/review.js";
import { status } from "../table/status.js";
import { missedShots, nextWaiting, recap } from "../table/visits.js";
import { waitingView } from "../table/waiting.js";
import { warnings } from "../table/warnings.js";
import { sittingOut } from "../tournament/sitting-out.js";
import { button, closeDialogs } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { withNames } from "../ui/names.js";
import { shareLink } from "../ui/share.js";
import { ruleList, termsOf } from "../ui/terms.js";
import { nameOf } from "../ui/words.js";

export async function gameScreen({ parts: [id], signal }) {
  const live = await openGame(id, signal);
  const { rules } = live.game;
  const [epilogue, stage] = [h("div"), h("div", { class: "stage" })];
  const footnotes = h("div", { class: "footnotes" });
  const { strip, detail, wounds } = status(live, signal);
  const missed = missedShots(live, signal);
  const notes = h(
    "div",
    { class: "notes" },
    warnings(live, signal),
    recap(live, missed, signal),
    detail,
    wounds,
    epilogue,
    nextWaiting(live, signal),
    siteNotes(signal),
  );
  const screen = h("div", { class: "game" }, strip, notes, stage, footnotes);
  const breather = live.game.tournament && live.game.you !== null && sittingOut(live.game.tournament, signal);
  const afterwards = h("div", { class: "afterwards" });
  let view;
  let staging;
  let ended = false;

  live.watch(({ game, failure }) => {
    set(screen, { class: game.players.length === 2 && !failure ? "table" : "game" });
    if (failure) return fill(screen, failedScreen(failure));
    if (viewFor(game) !== view) {
      view = viewFor(game);
      staging?.abort();
      staging = new AbortController();
      fill(stage, view?.(live, rules, AbortSignal.any([signal, staging.signal]), missed));
      fill(footnotes, smallPrint(live), !ended && breather);
      if (screen.isConnected) {
        focusHeading();
        focusBoard();
      }
    }
    if (game.result && !ended) {
      ended = true;
      closeDialogs();
      if (!document.hidden) markSeen(game);
      const [verdict, review] = ownReview(game, signal);
      fill(epilogue, breather, ending(game, rules, signal), verdict);
      fill(afterwards, review);
      fill(footnotes, smallPrint(live));
      if (screen.isConnected) focusHeading({ scroll: false });
    }
  }, signal);
  document.addEventListener("visibilitychange", () => ended && markSeen(live.game), { signal });
  return [screen, afterwards];
}

function viewFor(game) {
  if (game.status === "waiting") return waitingView;
  if (game.players.length < 2) return null;
  return mustPlace(game) ? placingView : battleView;
}

function smallPrint(live) {
  const { game } = live;
  const begun = game.players.length === 2;
  const ratings = game.ranked && game.players.map(({ seat, rating }) => `${nameOf(game, seat)} ${rating}`);
  const house = game.players.filter((one) => one.house).map(({ username }) => `${username} is a house bot`);
  const facts = [
    game.you === null && begun && "You are watching",
    ...termsOf(game),
    ...house,
    ...(ratings || []),
  ];
  const shareable = begun && game.visibility === "public";
  return [
    h("p", null, withNames(game, facts.filter(Boolean).join(" · "))),
    game.tournament && !game.result && h("a", { href: `#/tournaments/${game.tournament}` }, "Standings"),
    isSlow(game) &&
      isPlaying(game) &&
      !isSignedIn() &&
      h("a", { href: andBack("/sign-up") }, "Sign up to play this game on other devices"),
    begun && h("details", null, h("summary", null, "The rules"), ruleList(game.rules, game.options.after_hit)),
    shareable &&
      h(
        "details",
        null,
        h("summary", null, "Share this game"),
        shareLink(`/games/${game.id}`, "Link for spectators"),
      ),
    begun && isPlaying(game) && button("Forfeit", () => leaveGame(live), { class: "quiet" }),
    game.result && game.you !== null && aboutTheOther(game),
  ];
}

function aboutTheOther(game) {
  const other = otherPerson(game);
  const quiet = { class: "quiet" };
  return (
    other && [
      blockButton(game, quiet),
      isSignedIn() && reportButton(other.name ?? other.username ?? "this guest", { game: game.id }, quiet),
    ]
  );
}

// What follows a game: the ratings, a rematch, the replay and the check of fair play.

import { challenges } from "../api/inbox.js";
import { blockChanges, isOutOfReach } from "../api/people.js";
import { decline, rematch } from "../api/tables.js";
import { seatsFrom } from "../rules/game.js";
import { takeSeat } from "../shell/seat.js";
import { nextGame } from "../tournament/next-game.js";
import { button, linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { announce, report } from "../ui/messages.js";
import { withNames } from "../ui/names.js";
import { nameOf, signed, whose } from "../ui/words.js";
import { fairPlay } from "./fair-play.js";

const UNRATED = {
  pair_limit: "This game was not rated: these two players have met too often lately.",
  no_play: "This game was not rated: neither player declared ready or fired a shot.",
  annulled: "The staff annulled this game, so it no longer counts for the ratings.",
};

export function ending(game, rules, signal) {
  const mine = game.players.length === 2 && game.you !== null;
  const others = seatsFrom(game).filter((seat) => seat !== game.you);
  return h(
    "div",
    { class: "ending" },
    game.tournament && mine && nextGame(game.tournament, signal, game.id),
    ratings(game),
    h(
      "div",
      { class: "actions" },
      wayOn(game, mine, signal),
      game.shots.length > 0 && linkButton("Replay and analysis", `#/games/${game.id}/replay`),
      mine &&
        game.ranked &&
        !game.tournament &&
        linkButton("Next ranked game", `#/ranked?ruleset=${game.ruleset}`),
    ),
    others.map((seat) => fairPlay(game, rules, seat)),
  );
}

const newGame = () => linkButton("Set up a game", "#/new", "primary");

function wayOn(game, mine, signal) {
  if (game.tournament)
    return linkButton("Back to the tournament", `#/tournaments/${game.tournament}`, "primary");
  return mine ? rematchButtons(game, signal) : newGame();
}

function rematchButtons(game, signal) {
  const element = h("span", { class: "actions" });
  const [ask, accept] = game.ranked
    ? ["Unrated rematch", "Accept unrated rematch"]
    : ["Rematch", "Accept rematch"];
  const play = button(ask, () => takeSeat(() => rematch(game.id)), { class: "primary" });
  const refusal = h("span");
  let offered;
  challenges.watch((open) => {
    const offer = open.find(({ rematch_of }) => rematch_of === game.id);
    if (offer?.id === offered) return;
    offered = offer?.id;
    play.textContent = offer ? accept : ask;
    fill(refusal, offer && button("Decline", () => decline(offer.id)));
    if (offer) announce(`${nameOf(game, 1 - game.you)} wants a rematch.`);
  }, signal);
  fill(element, play, refusal);
  const check = async () => (await isOutOfReach(game, signal)) && fill(element, newGame());
  if (!game.options.computer) blockChanges.watch(() => check().catch(report), signal);
  return element;
}

function ratings(game) {
  const { rated, rating_changes: changes, unrated_because: because } = game.result;
  if (!rated) return UNRATED[because] && h("p", null, UNRATED[because]);
  const line = (seat) => {
    const { before, after } = changes.find((change) => change.seat === seat);
    const change = h("span", { class: after > before ? "tag good" : "tag" }, signed(after - before));
    const words = withNames(game, `${whose(game, seat)} rating: ${before} → `);
    return h("p", null, words, h("strong", null, after), " ", change);
  };
  return h("div", { class: "rating-changes" }, seatsFrom(game).map(line));
}

// A table with a free seat, as its host sees it and as someone who followed its link does.

import { challenges } from "../api/inbox.js";
import { join } from "../api/tables.js";
import { answerButtons } from "../shell/banners.js";
import { leaveSeat, takeSeat } from "../shell/seat.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { shareLink } from "../ui/share.js";
import { roster } from "../ui/waters-panel.js";
import { label } from "../ui/words.js";

export function waitingView({ game }, rules, signal) {
  return h(
    "div",
    { class: "card narrow centred" },
    h("div", { class: "sonar" }),
    h("h2", null, label(game.ruleset)),
    roster(rules),
    game.you === null ? forVisitor(game, signal) : forHost(game),
  );
}

function forHost(game) {
  const open = !game.invite && !game.rematch_of;
  const listed = open && game.visibility === "public";
  return [
    h("p", null, `Send this link to your opponent.${listed ? " Anyone in the lobby can join, too." : ""}`),
    shareLink(game, "Link to this table"),
    button("Close table", leaveSeat),
  ];
}

function forVisitor(game, signal) {
  const actions = h("div");
  challenges.watch((mine) => {
    if (mine.some(({ id }) => id === game.id)) fill(actions, answerButtons(game));
    else if (game.invite || game.rematch_of)
      fill(actions, "Only the player who was challenged can sit here.");
    else
      fill(
        actions,
        button("Join this game", () => takeSeat(() => join(game.id)), { class: "primary big" }),
      );
  }, signal);
  return actions;
}

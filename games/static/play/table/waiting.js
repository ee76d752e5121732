// A table with a free seat, as its host sees it and as someone who followed its link does.

import { isManaged, isSignedIn } from "../api/account.js";
import { challenges } from "../api/inbox.js";
import { join } from "../api/tables.js";
import { isSlow } from "../rules/game.js";
import { answerButtons } from "../shell/banners.js";
import { leaveGame } from "../shell/leaving.js";
import { andBack } from "../shell/router.js";
import { takeSeat } from "../shell/seat.js";
import { button, linkButton } from "../ui/controls.js";
import { h, redrawer } from "../ui/dom.js";
import { shareLink } from "../ui/share.js";
import { ruleList } from "../ui/terms.js";
import { roster } from "../ui/waters-panel.js";
import { label } from "../ui/words.js";

export function waitingView(live, rules, signal) {
  const { game } = live;
  return h(
    "div",
    { class: "card narrow centred" },
    h("div", { class: "sonar" }),
    h("h2", null, label(game.ruleset)),
    roster(rules),
    ruleList(rules, game.options.after_hit),
    game.you === null ? forVisitor(game, signal) : forHost(live),
  );
}

function forHost(live) {
  const { game } = live;
  const open = !game.invite && !game.rematch_of;
  const listed = open && game.visibility === "public";
  return [
    isManaged()
      ? h(
          "p",
          null,
          open ? "Your clubmates can join from the club’s page." : "They see your challenge on any page.",
        )
      : h(
          "p",
          null,
          `Send this link to your opponent.${listed ? " Anyone in the lobby can join, too." : ""}`,
        ),
    shareLink(`/games/${game.id}`, "Link to this table"),
    isSlow(game) && h("p", null, "You need not wait here. The table stays open for 7 days."),
    button("Close table", () => leaveGame(live)),
  ];
}

function forVisitor(game, signal) {
  if (!game.invite && !game.rematch_of) {
    return button("Join this game", () => takeSeat(() => join(game.id)), { class: "primary big" });
  }
  const actions = h("div", { class: "actions" });
  const redraw = redrawer(actions);
  const refusal = () => [
    h("p", null, "Only the player who was challenged can sit here."),
    !isSignedIn() && linkButton("Sign in", andBack("/sign-in"), "primary"),
  ];
  challenges.watch((mine) => {
    const invited = mine.some(({ id }) => id === game.id);
    redraw(invited, () => (invited ? answerButtons(game) : refusal()));
  }, signal);
  return actions;
}

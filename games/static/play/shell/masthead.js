// The top of every screen, and the tab's title.

import { account, isManaged } from "../api/account.js";
import { awaitsMe, isMyTurn, isTimed } from "../rules/game.js";
import { button, linkButton } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { leaveAccount } from "./leaving.js";
import { andBack, shown } from "./router.js";
import { isOnShow, myGames } from "./seat.js";

const NOT_FOR_THE_MANAGED = ".masthead nav :is([href='#/lobby'], [href='#/ranked'], [href='#/leaderboard'])";

export function startMasthead() {
  const who = h("a", { class: "who" });
  const [newGame, out] = [linkButton("New game", "#/new"), button("Sign out", leaveAccount, { class: "button" })];

  function introduce() {
    const me = account.value;
    who.textContent = me?.name ?? me?.username ?? (me ? "Sign up" : "Sign in");
    who.href = me?.username ? `#/players/${me.username}` : andBack(me ? "/sign-up" : "/sign-in");
  }

  // A managed member may well share the computer, so their way out is always in view.
  account.watch(() => {
    const last = isManaged() ? out : newGame;
    if (!last.isConnected) fill(document.getElementById("account"), who, last);
    for (const link of document.querySelectorAll(NOT_FOR_THE_MANAGED)) set(link, { hidden: isManaged() });
  });

  shown.watch(({ path }) => {
    for (const link of document.querySelectorAll(".masthead nav a")) {
      set(link, { "aria-current": link.hash === `#${path}` && "page" });
    }
  });
  for (const source of [account, shown]) source.watch(introduce);
  for (const source of [myGames, shown]) source.watch(retitle);
}

function retitle() {
  const game = myGames.value.find((one) => awaitsMe(one) && (isTimed(one) || isOnShow(one)));
  const call = game && (isMyTurn(game) ? "● Your turn" : "● Place your fleet");
  // Titles stay in the browser's history, and some have names in them.
  document.title = [call || (!isManaged() && shown.value.title), "Sea Battle"].filter(Boolean).join(" · ");
}

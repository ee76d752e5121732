// The top of every screen, and the tab's title.

import { account } from "../api/account.js";
import { awaitsMe, isMyTurn, isTimed } from "../rules/game.js";
import { linkButton } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { andBack, shown } from "./router.js";
import { isOnShow, myGames } from "./seat.js";

export function startMasthead() {
  const who = h("a", { class: "who" });
  fill(document.getElementById("account"), who, linkButton("New game", "#/new"));

  function introduce() {
    const me = account.value;
    who.textContent = me?.username ?? (me ? "Sign up" : "Sign in");
    who.href = me?.username ? `#/players/${me.username}` : andBack(me ? "/sign-up" : "/sign-in");
  }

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
  document.title = [call || shown.value.title, "Sea Battle"].filter(Boolean).join(" · ");
}

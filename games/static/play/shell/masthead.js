// The top of every screen, and the tab's title.

import { account } from "../api/account.js";
import { isMyTurn, mustPlace } from "../rules/game.js";
import { button } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { go, shown } from "./router.js";
import { leaveSeat, seated } from "./seat.js";

export function startMasthead() {
  const who = h("a", { class: "who" });
  const newGame = button("New game", async () => (await leaveSeat()) && go("/new"));
  fill(document.getElementById("account"), who, newGame);

  account.watch((me) => {
    who.textContent = me?.username ?? (me ? "Sign up" : "Sign in");
    who.href = me?.username ? `#/players/${me.username}` : me ? "#/sign-up" : "#/sign-in";
  });
  shown.watch(({ path }) => {
    for (const link of document.querySelectorAll(".masthead nav a")) {
      set(link, { "aria-current": link.hash === `#${path}` && "page" });
    }
  });
  shown.watch(retitle);
  seated.watch(retitle);
}

function retitle() {
  const game = seated.value?.game;
  const call = game && ((isMyTurn(game) && "● Your turn") || (mustPlace(game) && "● Place your fleet"));
  document.title = [call || shown.value.title, "Sea Battle"].filter(Boolean).join(" · ");
}

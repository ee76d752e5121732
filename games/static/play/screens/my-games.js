import { account, isSignedIn } from "../api/account.js";
import { get } from "../api/http.js";
import { h } from "../ui/dom.js";
import { gameList } from "../ui/lists.js";

export async function myGamesScreen({ signal }) {
  const page = account.value ? await get("/me/games", { query: { limit: 20 }, signal }) : { results: [] };
  const signUp = h("a", { href: "#/sign-up?next=/my-games" }, "Sign up");
  return h(
    "div",
    { class: "page" },
    h("h1", null, "My games"),
    account.value &&
      !isSignedIn() &&
      h("p", null, "Only this browser knows that these are yours. ", signUp, " to keep them."),
    gameList(page, ["You have no games yet. ", h("a", { href: "#/new" }, "Set one up.")], signal),
  );
}

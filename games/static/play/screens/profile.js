import { account, signOut } from "../api/account.js";
import { get } from "../api/http.js";
import { maySignOut } from "../shell/leaving.js";
import { go } from "../shell/router.js";
import { button, linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { gameList } from "../ui/lists.js";
import { ratingCards, ratingChart } from "../ui/ratings.js";
import { day } from "../ui/words.js";

const CHARTED_CHANGES = 200;

export async function profileScreen({ parts: [name], signal }) {
  const path = `/players/${name}`;
  const player = await get(path, { signal });
  const [games, ...charts] = await Promise.all([
    get(`${path}/games`, { query: { limit: 10 }, signal }),
    ...Object.keys(player.ratings).map(async (ruleset) => {
      const { results } = await get(`${path}/ratings`, {
        query: { ruleset, limit: CHARTED_CHANGES },
        signal,
      });
      return results.length > 0 && ratingChart(ruleset, results.toReversed());
    }),
  ]);
  const { wins, losses } = player.record;
  const action =
    player.id === account.value?.id
      ? button("Sign out", leave)
      : linkButton("Challenge", `#/new?invite=${player.username}`, "primary");
  return h(
    "div",
    { class: "page" },
    h("div", { class: "heading" }, h("h1", null, player.username), action),
    h(
      "p",
      null,
      player.kind === "bot" && "A bot. ",
      `Joined ${day(player.created_at)}. Won ${wins}, lost ${losses}.`,
    ),
    ratingCards(player.ratings),
    charts,
    h("section", null, h("h2", null, "Public games"), gameList(games, "No public games yet.", signal)),
  );
}

async function leave() {
  if (!(await maySignOut())) return;
  await signOut();
  await go("/");
}

import { account, isMe, isSignedIn } from "../api/account.js";
import { client } from "../api/client.js";
import { setBlocked, setFollowing } from "../api/people.js";
import { block } from "../people/block.js";
import { heatMaps } from "../people/heat-map.js";
import { reportButton } from "../people/report.js";
import { onlineTag } from "../people/rows.js";
import { skillCards } from "../people/skill.js";
import { headToHead, statistics } from "../people/statistics.js";
import { trophies } from "../people/trophies.js";
import { versionCards } from "../people/versions.js";
import { leaveAccount } from "../shell/leaving.js";
import { button, linkButton } from "../ui/controls.js";
import { h, set } from "../ui/dom.js";
import { gameList, kindTag, readList } from "../ui/lists.js";
import { ratingCards, ratingChart } from "../ui/ratings.js";
import { day } from "../ui/words.js";

const CHARTED_CHANGES = 200;

export async function profileScreen({ parts: [name], signal }) {
  const player = await client.player(name, { signal });
  const { username } = player;
  const called = player.name ?? username;
  const own = isMe(username);
  const [games, stats, ours, maps, skills, versions, ...charts] = await Promise.all([
    readList(client.playerGames(name, { limit: 10 }, { signal })),
    client.stats(name, {}, { signal }),
    !own && isSignedIn() && client.stats(account.value.username, { against: username }, { signal }),
    own && heatMaps(signal),
    skillCards(username, signal),
    player.kind === "bot" && !player.house && versionCards(username, signal),
    ...Object.keys(player.ratings).map(async (ruleset) => {
      const changes = client.playerRatings(name, { ruleset, limit: CHARTED_CHANGES }, { signal });
      const { results } = await changes.page();
      return results.length > 0 && ratingChart(ruleset, results.toReversed());
    }),
  ]);
  const { wins, losses } = player.record;
  const actions = own ? [linkButton("Settings", "#/settings"), button("Sign out", leaveAccount)] : dealings(player);
  return h(
    "div",
    { class: "page" },
    h("div", { class: "heading" }, h("h1", null, called), h("div", { class: "actions" }, actions)),
    h(
      "p",
      null,
      kindTag(player),
      " ",
      onlineTag(player),
      ` Joined ${day(player.created_at)}. Won ${wins}, lost ${losses}.`,
    ),
    ours && headToHead(called, ours),
    !player.managed_by && ratingCards(player.ratings, player.house),
    trophies(player.trophies),
    skills,
    versions,
    charts,
    statistics(stats, own),
    maps,
    player.managed_by
      ? h("section", null, h("h2", null, "Games"), gameList(games, "No games yet.", signal))
      : h("section", null, h("h2", null, "Public games"), gameList(games, "No public games yet.", signal)),
  );
}

/** What the viewer can do about another player. */
function dealings({ username, name = username, house, following, blocked }) {
  const challenge = linkButton("Challenge", `#/new?invite=${username}`, "primary");
  const follow = button("", () => change(() => setFollowing(username, !following)));
  const bar = button("", () => change(() => (blocked ? setBlocked(username, false) : block(username, name))));

  function draw() {
    follow.textContent = following ? "Unfollow" : "Follow";
    bar.textContent = blocked ? "Unblock" : "Block";
    bar.hidden = house;
    for (const control of [challenge, follow]) set(control, { hidden: Boolean(blocked) });
  }

  // One can change the other, so the server is asked how both now stand.
  async function change(action) {
    await action();
    ({ following, blocked } = await client.player(username));
    draw();
  }

  draw();
  return [
    challenge,
    account.value && follow,
    account.value && bar,
    isSignedIn() && reportButton(name, { username }),
  ];
}

// A player in a list.

import { isMe } from "../api/account.js";
import { h } from "../ui/dom.js";
import { kindTag, playerLink } from "../ui/lists.js";
import { label } from "../ui/words.js";

export const onlineTag = ({ online }) => online && h("span", { class: "tag good" }, "Online");

/** From a search, which gives `ratings`, or from those followed, which gives `playing`. */
export function personRow(person) {
  const { username, name, ratings = {}, playing = [], blocked } = person;
  const rated = Object.entries(ratings).filter(([, { games }]) => games || person.house);
  const facts = rated.map(
    ([ruleset, { rating, provisional }]) => `${label(ruleset)} ${rating}${provisional ? "?" : ""}`,
  );
  const standing = blocked ? h("span", { class: "tag" }, "Blocked") : onlineTag(person);
  const link = (verb, href) => h("a", { class: "button", href, "aria-label": `${verb} ${name ?? username}` }, verb);
  return h(
    "li",
    null,
    h(
      "div",
      null,
      h("p", null, h("strong", null, playerLink(username, name)), " ", kindTag(person), " ", standing),
      facts.length > 0 && h("small", null, facts.join(" · ")),
    ),
    h(
      "div",
      { class: "actions" },
      playing.length > 0 && link("Watch", `#/games/${playing[0]}`),
      !isMe(username) && !blocked && link("Challenge", `#/new?invite=${username}`),
    ),
  );
}

import { awaitsMe, isMyTurn, isSlow, playerAt, seatsFrom } from "../rules/game.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { keep, recall } from "./history.js";
import { termsOf } from "./terms.js";
import { count, day, invitedOf, nameOf, outcomeOf, signed, timeLeft } from "./words.js";

/** `name` is a managed member's, which stands in for their username. */
export const playerLink = (username, name = null) =>
  h("a", { href: `#/players/${username}` }, name ? h("bdi", null, name) : username);

export const kindTag = ({ kind, house }) =>
  (house || kind === "bot") && h("span", { class: "tag" }, house ? "House bot" : "Bot");

/** For a `.games` list of anything else. */
export function itemRow(title, facts, action) {
  const words = [h("strong", null, title), h("small", null, facts.filter(Boolean).join(" · "))];
  return h("li", null, h("div", null, words), action);
}

export const empty = (...words) => h("p", { class: "empty" }, words);

/** A column is its heading, or that and a class. `rows` may be a whole `tbody`. */
export function tableOf(columns, rows, kind) {
  const heading = ([name, style]) => h("th", { scope: "col", class: style }, name);
  const head = h(
    "thead",
    null,
    h(
      "tr",
      null,
      columns.map((column) => heading([column].flat())),
    ),
  );
  return h("table", { class: kind }, head, Array.isArray(rows) ? h("tbody", null, rows) : rows);
}

/** A frame for what may be wider than the screen. The keyboard can scroll it too. */
export const scroller = (name) =>
  h("div", { class: "scroller", role: "region", "aria-label": name, tabindex: 0 });

/** A list is known by its address, less the place in it. */
function nameOfList({ next }) {
  const { pathname, searchParams } = new URL(next);
  searchParams.delete("cursor");
  return `rows of ${pathname}?${searchParams}`;
}

/**
 * A list's first page, with all that Show more has added to it on this screen.
 * @template Row
 * @param {import("/client.js").Listing<Row>} listing
 * @returns {Promise<{results: Row[], next: ?string, listing: import("/client.js").Listing<Row>}>}
 */
export async function readList(listing) {
  let page = await listing.page();
  const { results } = page;
  while (page.next && results.length <= (recall(nameOfList(page)) ?? -1)) {
    page = await listing.page(page);
    results.push(...page.results);
  }
  return { results, next: page.next, listing };
}

/** Fills `list` with the rows that `readList` gave. Gives a button that adds the next page, if there is one. */
export function paged(list, first, row, signal) {
  let page = first;
  list.append(...page.results.map(row));
  const more = button("Show more", async () => {
    keep(nameOfList(page), list.children.length);
    page = await first.listing.page(page, { signal });
    list.append(...page.results.map(row));
    if (!page.next) more.remove();
  });
  return page.next && more;
}

export function gameList(page, whenEmpty, signal, row = (game) => gameRow(game)) {
  if (!page.results.length) return empty(whenEmpty);
  const list = h("ul", { class: "games" });
  return [list, paged(list, page, row, signal)];
}

/** `actions` stand in for the link that opens the game, and `note` is a sentence about it. */
export function gameRow(game, actions, note) {
  const seats = seatsFrom(game).filter((seat) => playerAt(game, seat));
  const person = (seat) => {
    const { username, name, house } = playerAt(game, seat);
    if (seat === game.you) return "You";
    return username ? [playerLink(username, name), house && [" ", kindTag({ house })]] : nameOf(game, seat);
  };
  const rival = seats.length === 2 ? person(seats[1]) : game.you !== null && invitedOf(game);
  const alone = game.you === null ? person(seats[0]) : "Your table";
  const terms = [...termsOf(game), game.ended_at && day(game.ended_at)].filter(Boolean);
  return h(
    "li",
    null,
    h(
      "div",
      null,
      h(
        "p",
        null,
        h("strong", null, rival ? [person(seats[0]), " against ", rival] : alone),
        " ",
        outcomeTag(game),
      ),
      isSlow(game) && game.you !== null && outlook(game),
      note && h("p", null, note),
      h("small", null, terms.join(" · ")),
    ),
    actions ?? h("a", { class: "button", href: `#/games/${game.id}` }, verbFor(game)),
  );
}

/** What a slow game asks of its player, or will do for them. */
function outlook(game) {
  if (awaitsMe(game) && game.deadline) return h("p", null, `You have ${timeLeft(game.deadline)} left.`);
  return game.plan?.length > 0 && h("p", null, `${count(game.plan.length, "shot")} planned.`);
}

function outcomeTag(game) {
  if (awaitsMe(game))
    return h("span", { class: "tag due" }, isMyTurn(game) ? "Your turn" : "Place your fleet");
  if (!game.result) return null;
  const { rated, rating_changes: changes, winner } = game.result;
  const change = rated && changes.find(({ seat }) => seat === game.you);
  const kind = game.you !== null && winner === game.you && !game.result.nobody_moved ? "tag good" : "tag";
  return h("span", { class: kind }, outcomeOf(game), change && ` ${signed(change.after - change.before)}`);
}

function verbFor(game) {
  if (game.result) return "Review";
  if (game.you !== null) return "Resume";
  return game.status === "waiting" ? "View" : "Watch";
}

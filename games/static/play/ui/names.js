import { h } from "./dom.js";

const LONGEST_PLAIN_NAME = 10;

/** The text, with each long name in an element that the styles can cut short, so that the rest is seen. */
export function withNames(game, text) {
  const names = game.players
    .map(({ username, name }) => name ?? username)
    .filter((name) => name?.length > LONGEST_PLAIN_NAME);
  if (!names.length) return text;
  // Longest first, since one may begin with the other.
  const literally = (name) => name.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = new RegExp(
    `(${names
      .sort((a, b) => b.length - a.length)
      .map(literally)
      .join("|")})`,
  );
  return text
    .split(pattern)
    .map((part) => (names.includes(part) ? h("span", { class: "name" }, part) : part));
}

// Telling the player things outside the screen itself: aloud, or in a passing note.

import { SeaBattleError, Suspended } from "/client.js";
import { isManaged } from "../api/account.js";
import { fill, h } from "./dom.js";
import { label, moment, spaced } from "./words.js";

const TOAST_MILLISECONDS = 7000;
const KEPT_ANNOUNCEMENTS = 12;
const ADVICE_ON_A_ROUTE = / `[A-Z]+ \/.*?`[^.]*\./g;
const IN_UTC = /[\d-]+ [\d:]+ UTC/;
const TERMS_OF_A_TABLE = /(?<=only with .*)(the ruleset |the timer )(\w+(?: or \w+)*)/g;

// The API's `detail` is written for programmers where it speaks of tokens and fields.
const SENTENCES = {
  unreachable: "The server cannot be reached. Check your connection and try again.",
  bad_reply: "The server cannot be reached. Check your connection and try again.",
  not_authenticated: "You are signed out. Sign in to carry on.",
  not_invited: "This seat is being kept for someone else.",
  account_required: "That needs an account. Sign up, and your games will come with you.",
  sign_ups_closed: "Signing up needs an invitation that is still good. Check the code, or ask for another.",
  stale_shot: "That shot came too late: the game had moved on.",
};

/**
 * The error in a player's words, with none of the API's names or routes.
 * @param {Error} error
 * @returns {string}
 */
export function sentenceFor(error) {
  if (!(error instanceof SeaBattleError)) {
    console.error(error);
    return "Something went wrong on this page. Reload it to carry on.";
  }
  if ("limit" in error && error.limit === "sign_ups") {
    return `That would be too many new accounts from one network. Try again in ${Math.ceil(error.retryAfter / 60)} min.`;
  }
  if (error.code === "rate_limited") return `Not so fast. Try again in ${error.retryAfter} seconds.`;
  if (error.code === "account_required" && isManaged()) return error.message;
  // What the staff wrote is shown as they wrote it.
  if (error instanceof Suspended && error.until) return error.message.replace(IN_UTC, moment(error.until));
  if (error instanceof Suspended) return error.message;
  // A fault in house rules may quote a ship's name as it is stored.
  const plain = ({ field, detail }) => (field?.startsWith("rules.") ? spaced(detail) : detail);
  const details = [...new Set(error.errors.map(plain))].join(" ");
  const said = details || (SENTENCES[error.code] ?? error.message);
  return said
    .replaceAll(ADVICE_ON_A_ROUTE, "")
    .replaceAll(/`(.+?)`/g, (_, name) => spaced(name))
    .replaceAll(TERMS_OF_A_TABLE, (_, what, values) => what + values.split(" or ").map(label).join(" or "));
}

/** For screen readers. Each is a line of its own in a log, so a quick second one does not cut off the first. */
export function announce(text) {
  const log = document.getElementById("announcements");
  log.append(h("p", null, text));
  if (log.children.length > KEPT_ANNOUNCEMENTS) log.firstChild.remove();
}

/** Gives the note, which may be removed early. */
export function toast(text) {
  const note = h("p", { class: "toast" }, text);
  fill(document.getElementById("toasts"), note);
  setTimeout(() => note.remove(), TOAST_MILLISECONDS);
  return note;
}

export function report(error) {
  if (error.name !== "AbortError") toast(sentenceFor(error));
}

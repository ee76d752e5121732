// The account's mail address, and the links that are sent to it.

import { isMe } from "./account.js";
import { call, get, token } from "./http.js";

export const readAddress = (signal) => get("/me/email", { signal });

export const setAddress = (email, password) => call("PUT", "/me/email", { body: { email, password } });

export const removeAddress = (password) => call("DELETE", "/me/email", { body: { password } });

// A token that has been revoked is refused on any route, and whoever is locked out may well hold one.
const postAsNobody = (path, body) => call("POST", path, { body, anonymous: true });

export const confirmAddress = (link) => postAsNobody("/email-confirmations", { token: link });

/** No username has an @ in it. */
export const askForReset = (typed) =>
  postAsNobody("/password-resets", typed.includes("@") ? { email: typed } : { username: typed });

/** Gives the account's name. It is signed out everywhere, which may include this browser. */
export async function resetPassword(link, password) {
  const { username } = await postAsNobody("/password-resets/confirm", { token: link, password });
  if (isMe(username)) token.set(null);
  return username;
}

// The account's mail address, and the links that are sent to it.

import { isMe } from "./account.js";
import { ONCE, client, forgetToken } from "./client.js";

export const readAddress = (signal) => client.email({ signal });

export const setAddress = (email, password) => client.setEmail({ email, password });

export const removeAddress = (password) => client.removeEmail({ password }, ONCE);

export const confirmAddress = (link) => client.confirmEmail(link);

export const askForReset = (typed) => client.requestPasswordReset(typed);

/** Gives the account's name. It is signed out everywhere, which may include this browser. */
export async function resetPassword(link, password) {
  const username = await client.resetPassword(link, password);
  if (isMe(username)) forgetToken();
  return username;
}

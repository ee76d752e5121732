// Who is playing: nobody yet, a guest, or an account.

import { call, get, token } from "./http.js";
import { forBrowser } from "./storage.js";
import { Watched } from "./watched.js";

export const account = new Watched(null);

export const isSignedIn = () => Boolean(account.value?.username);

export const isMe = (username) => isSignedIn() && username === account.value.username;

token.watch((secret) => {
  if (secret !== forBrowser.get("token")) forBrowser.set("token", secret);
  if (!secret && account.value) account.set(null);
});

// Tabs share one token. When another changes it, all that this one shows is someone else's.
// A page that Back brings out of the browser's cache has missed the news.
for (const type of ["storage", "pageshow"]) {
  addEventListener(type, () => forBrowser.get("token") !== token.value && location.reload());
}

export async function loadAccount() {
  if (token.value) account.set(await get("/me"));
}

function become(reply) {
  token.set(reply.token);
  account.set(reply.account);
}

/** A guest is made only when someone first sits down to play. */
export async function ensureAccount() {
  if (!token.value) become(await call("POST", "/guests"));
}

/** A guest's token goes with the request, which is what keeps their games. */
export async function signUp(username, password, inviteCode) {
  become(await call("POST", "/accounts", { body: { username, password, invite_code: inviteCode } }));
}

/** `beforeSwitching` runs once the password is known to be right, and may call the change off. */
export async function signIn(username, password, beforeSwitching) {
  const made = await call("POST", "/tokens", { body: { username, password, name: "Browser" } });
  if (!(await beforeSwitching())) {
    await call("DELETE", "/tokens/current", { headers: { Authorization: `Bearer ${made.token}` } });
    return false;
  }
  token.set(made.token);
  await loadAccount();
  return true;
}

export async function signOut() {
  await call("DELETE", "/tokens/current");
  token.set(null);
}

export async function deleteAccount(password) {
  await call("DELETE", "/me", { body: { password } });
  token.set(null);
}

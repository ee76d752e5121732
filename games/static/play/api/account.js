// Who is playing: nobody yet, a guest, or an account.

import { Client } from "/client.js";
import { ONCE, client, token } from "./client.js";
import { forBrowser, forTab } from "./storage.js";
import { Watched } from "./watched.js";

export const account = new Watched(null);

export const isSignedIn = () => Boolean(account.value?.username);

/** A club's leader made the account, which sees and plays only that club. */
export const isManaged = () => Boolean(account.value?.managed_by);

export const isMe = (username) => isSignedIn() && username === account.value.username;

token.watch((secret) => {
  if (secret !== forBrowser.get("token")) forBrowser.set("token", secret);
  if (secret || !account.value) return;
  const wasManaged = isManaged();
  account.set(null);
  if (wasManaged) forgetAll();
});

/** The computer may be shared, and the next person must find nothing of the last one's. */
function forgetAll() {
  forBrowser.clear();
  forTab.clear();
}

// Tabs share one token. When another changes it, all that this one shows is someone else's.
// A page that Back brings out of the browser's cache has missed the news.
for (const type of ["storage", "pageshow"]) {
  addEventListener(type, () => {
    if (forBrowser.get("token") === token.value) return;
    forTab.clear();
    location.reload();
  });
}

export async function loadAccount() {
  if (token.value) account.set(await client.me());
}

/** A guest is made only when someone first sits down to play. */
export async function ensureAccount() {
  if (!token.value) account.set(await client.becomeGuest());
}

/** A guest's token goes with the request, which is what keeps their games. */
export async function signUp(username, password, inviteCode) {
  account.set(await client.signUp({ username, password, invite_code: inviteCode }));
}

/** `beforeSwitching` runs once the password or code is known to be right, and may call the change off. */
export async function signIn(credentials, beforeSwitching) {
  const made = await client.createToken({ ...credentials, name: "Browser" });
  const newcomer = new Client(client.url, made.token);
  if (!(await beforeSwitching())) {
    await newcomer.signOut(ONCE);
    return false;
  }
  // Both change at once, or the last account's logs would be followed with this one's token.
  const me = await newcomer.me();
  client.token = made.token;
  account.set(me);
  return true;
}

export const signOut = () => client.signOut(ONCE).then(forgetAll);

export const deleteAccount = (password) => client.deleteMe({ password });

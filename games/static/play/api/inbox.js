// The account's own log, which tells when a challenge is made or withdrawn, and when a game starts or ends.

import { account } from "./account.js";
import { client } from "./client.js";
import { Watched } from "./watched.js";

const MOST_LISTED = 200;

export const challenges = new Watched([]);

/** The account's live games, as they stood when the list was last read. */
export const liveGames = new Watched([]);

/** Each event of the log as it arrives, and null in between. */
export const news = new Watched(null);

let listening = new AbortController();
let reading = null;
let outdated = false;

export function watchInbox(onError) {
  let listener;
  account.watch((now) => {
    if (now?.id === listener) return;
    listener = now?.id;
    listening.abort();
    const { signal } = (listening = new AbortController());
    reading = null;
    challenges.set([]);
    liveGames.set([]);
    if (now) listen(signal).catch((error) => signal.aborted || onError(error));
  });
  document.addEventListener("visibilitychange", () => document.hidden || refreshInbox());
}

async function listen(signal) {
  // The cursor is read before the lists, so that nothing can fall between the two.
  const { last_event: after } = await client.me({ signal, retryFor: Infinity });
  refreshInbox();
  for await (const event of client.myEvents({ after, signal })) hear(event);
}

function hear(event) {
  news.set(event);
  news.set(null);
  refreshInbox();
}

/** Reads both lists again. Any number of calls during one reading cause one more. */
export async function refreshInbox() {
  if (!account.value) return;
  outdated = true;
  await (reading ??= readLists(listening.signal));
}

async function readLists(signal) {
  const list = (status) =>
    client.myGames({ status, limit: MOST_LISTED }, { signal, retryFor: Infinity }).page();
  try {
    while (outdated) {
      outdated = false;
      const [invited, live] = await Promise.all([list("invited"), list("live")]);
      challenges.set(invited.results);
      liveGames.set(live.results);
    }
  } catch {
    // A refusal ends the stream as well, and is reported from there.
  }
  if (!signal.aborted) reading = null;
}

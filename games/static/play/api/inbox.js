// The account's own log, which brings challenges as they are made and withdrawn.

import { account } from "./account.js";
import { get } from "./http.js";
import { follow } from "./stream.js";
import { Watched } from "./watched.js";

export const challenges = new Watched([]);

export function watchInbox(onError) {
  let listening;
  let listener;

  function restart() {
    listening?.abort();
    const { signal } = (listening = new AbortController());
    // A browser allows six connections to a host over HTTP/1.1, so tabs in the background give theirs up.
    if (account.value && !document.hidden) listen(signal).catch((error) => signal.aborted || onError(error));
  }

  document.addEventListener("visibilitychange", restart);
  account.watch((now) => {
    if (now?.id === listener) return;
    listener = now?.id;
    challenges.set([]);
    restart();
  });
}

async function listen(signal) {
  const options = { signal, patience: Infinity };
  let latest = 0;
  async function refresh() {
    const mine = ++latest;
    const { results } = await get("/me/games", { ...options, query: { status: "invited" } });
    if (mine === latest) challenges.set(results);
  }

  // The cursor is read before the list, so that nothing can fall between the two.
  const { last_event: after } = await get("/me", options);
  await refresh();
  await follow("/me/events", {
    after,
    signal,
    onEvent(event) {
      const matters = event.type === "challenged" || challenges.value.some(({ id }) => id === event.game);
      // A refusal would end the stream as well, and is reported from there.
      if (matters) refresh().catch(() => {});
    },
  });
}

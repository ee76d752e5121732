// Keeping a screen up to date with one tournament.

import { client } from "../api/client.js";
import { news } from "../api/inbox.js";
import { isMaintenance } from "../api/site.js";
import { whileVisible } from "../api/time.js";
import { report } from "../ui/messages.js";

const REFRESH_MILLISECONDS = 3000;

/**
 * Asks the server through `call`, and draws the screen again.
 * @typedef {(call: (options: object) => Promise<unknown>) => Promise<void>} Act
 */

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {(tournament: object, options: object) => Promise<unknown>} draw It may read more, with `options`.
 * @param {(tournament: object) => boolean} [isSettled] While so, only the account's own news is a reason to look.
 * @returns {{start: () => Promise<object>, refresh: () => Promise<void>, act: Act}} `start` draws for the first time.
 */
export function following(id, signal, draw, isSettled = () => false) {
  let tournament;
  let reading = Promise.resolve();

  /**
   * One at a time, or an older reading could be drawn over a newer one.
   * @param {number} [retryFor]
   */
  function refresh(retryFor) {
    const options = { signal, retryFor };
    const next = reading.then(async () => {
      tournament = await client.tournament(id, options);
      await draw(tournament, options);
    });
    reading = next.catch(() => {});
    return next;
  }

  async function start() {
    await refresh();
    whileVisible(REFRESH_MILLISECONDS, signal, () => isSettled(tournament) || refresh(Infinity)).catch(
      report,
    );
    news.watch((event) => event?.tournament === id && refresh().catch(report), signal);
    return tournament;
  }

  /** @type {Act} */
  async function act(call) {
    await call({ isFinal: isMaintenance });
    await refresh();
  }

  return { start, refresh, act };
}

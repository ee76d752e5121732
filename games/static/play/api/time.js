// Deadlines are on the server's clock, and this device's may be minutes out.

import { client } from "./client.js";

export const serverNow = () => client.serverNow().toISOString();

export const later = (time, seconds) => new Date(Date.parse(time) + seconds * 1000).toISOString();

export const secondsUntil = (time) => client.secondsUntil(time);

/** Resolves after the time, or rejects as soon as `signal` aborts. */
export function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = () => reject(signal.reason);
    signal?.addEventListener("abort", stop, { once: true });
    setTimeout(() => {
      signal?.removeEventListener("abort", stop);
      resolve();
    }, milliseconds);
  });
}

/** Awaits `refresh` every so often, but not in a hidden tab. Rejects when that does, or `signal` aborts. */
export async function whileVisible(milliseconds, signal, refresh) {
  for (;;) {
    await pause(milliseconds, signal);
    if (!document.hidden) await refresh();
  }
}

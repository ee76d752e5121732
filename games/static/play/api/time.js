// Deadlines are on the server's clock, and this device's may be minutes out.

let offset = 0;

export function setClock(serverTime) {
  offset = Date.parse(serverTime) - Date.now();
}

export const serverNow = () => new Date(Date.now() + offset).toISOString();

export const later = (time, seconds) => new Date(Date.parse(time) + seconds * 1000).toISOString();

export function secondsUntil(time) {
  return (Date.parse(time) - offset - Date.now()) / 1000;
}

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

/** Milliseconds before the next try. The jitter spreads out the clients of a restarted server. */
export function backOff(failures) {
  return Math.min(250 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
}

// Server-Sent Events through `fetch`, because `EventSource` cannot send a token.

import { Problem, get, retrying, send } from "./http.js";
import { Line } from "./lines.js";
import { backOff, pause, serverNow } from "./time.js";

// The server writes at least every 10 seconds, so a longer silence is a connection that died unannounced.
const SILENCE_MILLISECONDS = 22_000;
const POLL_MILLISECONDS = 2000;

/**
 * Passes each event above `after` to `onEvent`, once and in order, reconnecting as often as it takes.
 * Resolves when the log has ended or `signal` aborts. Rejects if the server refuses the stream.
 *
 * With no connection to spare, it asks every few seconds instead. That too keeps a player from being away,
 * but only a stream shows when they go, so one that is their `presence` comes first.
 * `onBreak` is told since when the server has been out of reach, and then null when it is back.
 */
export async function follow(path, { after, signal, presence = false, onEvent, onBreak }) {
  const line = new Line(presence);
  let failures = 0;
  let brokenAt;

  function failed() {
    // The first failure is not worth a warning: streams also end for everyday reasons.
    if (++failures === 1) brokenAt = serverNow();
    if (failures !== 2) return;
    retrying.set(retrying.value + 1);
    onBreak?.(brokenAt);
  }

  function recovered() {
    if (failures > 1) {
      retrying.set(retrying.value - 1);
      onBreak?.(null);
    }
    failures = 0;
  }

  function deliver(event) {
    after = event.id;
    onEvent(event);
  }

  async function poll() {
    const { events } = await get(path, { query: { after }, signal, repeatable: false });
    recovered();
    events.forEach(deliver);
    await pause(POLL_MILLISECONDS, signal);
  }

  try {
    while (!signal.aborted) {
      const { held } = line;
      let rest = 0;
      try {
        if (!held) {
          await poll();
          continue;
        }
        if (await listen(`${path}?after=${after}`, AbortSignal.any([signal, held]), recovered, deliver))
          break;
      } catch (error) {
        if (signal.aborted || held?.aborted) continue;
        if (error instanceof Problem && !error.passing) throw error;
        rest = (error.retryAfter ?? 0) * 1000;
      }
      failed();
      await pause(Math.max(rest, backOff(failures)), signal).catch(() => {});
    }
  } finally {
    recovered();
    line.release();
  }
}

/** One connection. True if the log has nothing more to say, ever. */
async function listen(path, signal, onOpen, onEvent) {
  const silence = new AbortController();
  let watchdog;
  const heard = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => silence.abort(), SILENCE_MILLISECONDS);
  };
  try {
    heard();
    const response = await send("GET", path, {
      headers: { Accept: "text/event-stream" },
      signal: AbortSignal.any([signal, silence.signal]),
    });
    if (response.status === 204) return true;
    onOpen();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk; !(chunk = await reader.read()).done;) {
      heard();
      const frames = (unfinished + chunk.value).split("\n\n");
      unfinished = frames.pop();
      for (const data of frames.map(dataOf)) if (data) onEvent(JSON.parse(data));
    }
    return false;
  } finally {
    clearTimeout(watchdog);
  }
}

function dataOf(frame) {
  const lines = frame.split("\n").filter((line) => line.startsWith("data:"));
  return lines.map((line) => line.slice("data:".length)).join("\n");
}

// Server-Sent Events through `fetch`, because `EventSource` cannot send a token.

import { Problem, retrying, send } from "./http.js";
import { backOff, pause } from "./time.js";

// The server writes at least every 10 seconds, so a longer silence is a connection that died unannounced.
const SILENCE_MILLISECONDS = 22_000;

/**
 * Passes each event above `after` to `onEvent`, once and in order, reconnecting as often as it takes.
 * Resolves when the log has ended or `signal` aborts. Rejects if the server refuses the stream.
 */
export async function follow(path, { after, signal, onEvent }) {
  let failures = 0;
  const recovered = () => {
    // The first failure is not worth a warning: streams also end for everyday reasons.
    if (failures > 1) retrying.set(retrying.value - 1);
    failures = 0;
  };
  while (!signal.aborted) {
    let rest = 0;
    try {
      const ended = await listen(`${path}?after=${after}`, signal, recovered, (event) => {
        after = event.id;
        onEvent(event);
      });
      if (ended) break;
    } catch (error) {
      if (error instanceof Problem && !error.passing) {
        recovered();
        throw error;
      }
      rest = (error.retryAfter ?? 0) * 1000;
    }
    if (++failures === 2) retrying.set(retrying.value + 1);
    await pause(Math.max(rest, backOff(failures)), signal).catch(() => {});
  }
  recovered();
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

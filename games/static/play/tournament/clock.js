// The time until a tournament starts, or until an arena ends.

import { secondsUntil } from "../api/time.js";
import { countdown } from "../ui/countdown.js";
import { h, set } from "../ui/dom.js";

const DAY_SECONDS = 86_400;

/** @param {AbortSignal} signal */
export function clockOf(signal) {
  const [words, time] = [h("span"), countdown(signal)];
  const element = h("p", { class: "tournament-clock", hidden: true }, words, time.element);

  /** @param {object} tournament */
  function show({ status, paused, starts_at: startsAt, ends_at: endsAt }) {
    const soon = status === "open" && startsAt && secondsUntil(startsAt) < DAY_SECONDS;
    const until = soon ? startsAt : status === "running" && !paused && endsAt;
    words.textContent = soon ? "Starts in " : "Ends in ";
    set(element, { hidden: !until });
    time.runTo(until || null);
  }

  return { element, show };
}

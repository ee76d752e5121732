import { secondsUntil } from "../api/time.js";
import { h, set } from "./dom.js";
import { longUnits, timeLeft } from "./words.js";

const URGENT_SECONDS = 10;
const HOUR_SECONDS = 3600;

/** "4:05", or from an hour up, "2d 5h". */
function figures(seconds) {
  if (seconds < HOUR_SECONDS) return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return longUnits(seconds)
    .map(([number, unit]) => number + unit[0])
    .join(" ");
}

/** The time left. `onUrgent` is called once for each deadline that comes close. */
export function countdown(signal, onUrgent) {
  const element = h("span", { class: "countdown", role: "timer", hidden: true });
  let deadline = null;
  let length;
  let most;
  let warnedOf;

  function tick() {
    set(element, { hidden: !deadline });
    if (!deadline) return;
    const left = Math.max(0, Math.ceil(Math.min(most, secondsUntil(deadline))));
    const text = figures(left);
    if (element.textContent === text) return;
    element.textContent = text;
    set(element, {
      "aria-label": left >= HOUR_SECONDS && `${timeLeft(deadline)} left`,
      "data-urgent": left <= URGENT_SECONDS,
      vars: { left: Math.min(1, left / length) },
    });
    if (left <= URGENT_SECONDS && warnedOf !== deadline) {
      warnedOf = deadline;
      onUrgent?.(left);
    }
  }

  const ticking = setInterval(tick, 250);
  signal.addEventListener("abort", () => clearInterval(ticking));
  return {
    element,
    /** `length` is the timer's full length, for the dial. No more than `most` seconds are shown. */
    runTo(time, limits = {}) {
      deadline = time;
      ({ length = 1, most = Infinity } = limits);
      tick();
    },
  };
}

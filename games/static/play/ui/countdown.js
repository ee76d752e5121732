import { secondsUntil } from "../api/time.js";
import { h, set } from "./dom.js";

const URGENT_SECONDS = 10;

/** Minutes and seconds left. `onUrgent` is called once for each deadline that comes close. */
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
    const text = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (element.textContent === text) return;
    element.textContent = text;
    set(element, { "data-urgent": left <= URGENT_SECONDS, vars: { left: Math.min(1, left / length) } });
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

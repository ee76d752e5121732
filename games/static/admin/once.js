// A second click would make the browser drop the answer to the first.
const DOUBLE_CLICK_MS = 2000;
/** @type {WeakMap<EventTarget, number>} */
const sentAt = new WeakMap();

addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method !== "post") return;
  if (event.timeStamp - (sentAt.get(form) ?? -Infinity) < DOUBLE_CLICK_MS) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
});

// The first click of a double may change the page. The second was not meant for what it then lands on.

const DOUBLE_TAP_MILLISECONDS = 500;
const SAME_SPOT_PIXELS = 24;
const CONTROLS = "a, button, label, summary, [role='gridcell']";

export function ignoreStrayClicks() {
  let first;
  let byMouse;

  // The system counts a mouse's clicks. Taps are not reliably counted, so theirs goes by time and place.
  const isSecond = ({ detail, timeStamp, clientX, clientY }) =>
    byMouse
      ? detail > 1
      : timeStamp - first.timeStamp < DOUBLE_TAP_MILLISECONDS &&
        Math.hypot(clientX - first.clientX, clientY - first.clientY) < SAME_SPOT_PIXELS;

  const hasGone = ({ control, clientX, clientY }) =>
    !control.contains(document.elementFromPoint(clientX, clientY));

  function check(event) {
    const { detail, target, timeStamp, clientX, clientY } = event;
    if (!detail) return; // It came from the keyboard.
    if (first?.control && isSecond(event) && hasGone(first)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      first = { control: target.closest(CONTROLS), timeStamp, clientX, clientY };
    }
  }

  addEventListener("pointerdown", ({ pointerType }) => (byMouse = pointerType === "mouse"), {
    capture: true,
  });
  addEventListener("click", check, { capture: true });
}

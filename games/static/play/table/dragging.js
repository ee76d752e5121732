// Dragging a ship. Pointer events make a mouse, a pen and a finger the same.

import { placed } from "../rules/layout.js";
import { placeOf } from "../rules/squares.js";

/** `preview(ship)` shows the selected ship where it would land, and `preview(null)` puts it back. */
export function enableDragging(board, arrangement, preview) {
  const { grid } = board;
  let drag = null;
  let dropped = false;

  function landing(event) {
    const { column, row } = board.placeAt(event);
    const start = placeOf(drag.ship.start);
    return { column: start.column + column - drag.from.column, row: start.row + row - drag.from.row };
  }

  function cancel() {
    if (drag?.begun) preview(null);
    drag = null;
  }

  grid.addEventListener("pointerdown", (event) => {
    cancel();
    dropped = false;
    const index = arrangement.shipAt(event.target.dataset.square);
    if (index < 0 || event.button !== 0 || !event.isPrimary) return;
    drag = { index, ship: arrangement.fleet[index], from: board.placeAt(event), begun: false };
    // The square keeps the pointer, so that a drop outside the board is still heard.
    event.target.setPointerCapture(event.pointerId);
  });

  grid.addEventListener("pointermove", (event) => {
    if (!drag) return;
    if (!drag.begun) {
      // Until the pointer leaves its square, this is still a click.
      const { column, row } = board.placeAt(event);
      if (column === drag.from.column && row === drag.from.row) return;
      drag.begun = true;
      arrangement.select(drag.index);
    }
    preview(placed(drag.ship, landing(event)));
  });

  grid.addEventListener("pointerup", (event) => {
    dropped = Boolean(drag?.begun);
    if (dropped) arrangement.moveTo(placeOf(placed(drag.ship, landing(event)).start));
    drag = null;
  });

  grid.addEventListener("pointercancel", cancel);

  // Chromium takes a quick drag for a fling, though nothing scrolls, and spends the next tap on stopping it.
  grid.addEventListener("touchmove", (event) => drag?.begun && event.preventDefault(), { passive: false });

  // A drop is followed by a click, which would turn the ship.
  const swallow = (event) => {
    if (dropped) event.stopPropagation();
    dropped = false;
  };
  board.element.addEventListener("click", swallow, { capture: true });
}

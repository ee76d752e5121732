// Dragging a ship. Pointer events make a mouse, a pen and a finger the same.

import { fitsBothWays, placed } from "../rules/layout.js";
import { placeOf } from "../rules/squares.js";

/**
 * `preview(ship)` shows the selected ship where it would land, and `preview(null)` puts it back.
 * Gives what the keys may do to a ship that is being held.
 */
export function enableDragging(view, arrangement, preview) {
  const { grid } = view;
  const { board } = arrangement.rules;
  // `along` counts the squares from the ship's start to the one that is held. `at` is under the pointer.
  let drag = null;
  let dragged = false;

  function landing() {
    const { ship, direction, along, at } = drag;
    const [across, down] = direction === "across" ? [along, 0] : [0, along];
    return placed(board, ship, { column: at.column - across, row: at.row - down }, direction);
  }

  function show() {
    if (!dragged) arrangement.select(drag.index);
    dragged = true;
    preview(landing());
  }

  function cancel() {
    if (drag) preview(null);
    drag = null;
  }

  grid.addEventListener("pointerdown", (event) => {
    cancel();
    dragged = false;
    const { square } = event.target.dataset;
    const index = arrangement.shipAt(square);
    if (index < 0 || event.button !== 0 || !event.isPrimary || arrangement.locked) return;
    const ship = arrangement.fleet[index];
    drag = {
      index,
      ship,
      direction: ship.direction,
      along: ship.squares.indexOf(square),
      at: placeOf(square),
    };
    // The square keeps the pointer, so that a drop outside the board is still heard.
    event.target.setPointerCapture(event.pointerId);
  });

  grid.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const at = view.placeAt(event);
    // Until the pointer leaves its square, this is still a click.
    if (at.column === drag.at.column && at.row === drag.at.row) return;
    drag.at = at;
    show();
  });

  grid.addEventListener("pointerup", () => {
    if (drag && dragged) arrangement.drop(landing());
    drag = null;
  });

  grid.addEventListener("pointercancel", cancel);

  // Chromium takes a quick drag for a fling, though nothing scrolls, and spends the next tap on stopping it.
  grid.addEventListener("touchmove", (event) => drag && dragged && event.preventDefault(), {
    passive: false,
  });

  // The end of a drag is followed by a click, which would move or turn the ship.
  const swallow = (event) => {
    if (dragged) event.stopPropagation();
    dragged = false;
  };
  view.element.addEventListener("click", swallow, { capture: true });

  return {
    get holding() {
      return drag !== null;
    },
    cancel,
    putBack() {
      dragged = true;
      cancel();
    },
    turn() {
      const turns = drag.ship.length > 1 && fitsBothWays(board, drag.ship);
      if (turns) drag.direction = drag.direction === "across" ? "down" : "across";
      show();
    },
  };
}

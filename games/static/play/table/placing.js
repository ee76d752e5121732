// Arranging the fleet: the board, the fleet list and the three buttons.

import { playerAt } from "../rules/game.js";
import { clash } from "../rules/layout.js";
import { ringOf } from "../rules/squares.js";
import { ARROWS, BoardView } from "../ui/board.js";
import { button } from "../ui/controls.js";
import { h, set } from "../ui/dom.js";
import { report } from "../ui/messages.js";
import { shipArt } from "../ui/ship-art.js";
import { shipLabel } from "../ui/words.js";
import { Arrangement } from "./arrangement.js";
import { enableDragging } from "./dragging.js";

const ownFleet = (game) =>
  playerAt(game, game.you).fleet.toSorted((a, b) => b.length - a.length || a.name.localeCompare(b.name));

export function placingView(live, rules, signal) {
  const arrangement = new Arrangement(rules, ownFleet(live.game), changed);
  const view = new BoardView(rules.board, "Your waters", (...pick) => arrangement.pickSquare(...pick));
  const note = h("p", { class: "note", role: "status" }, opening(live.game));
  const hindrance = h("p", { id: "hindrance", class: "fault" });
  const picks = arrangement.fleet.map((ship, index) =>
    button([shipArt(ship), h("span", null, shipLabel(ship.name)), " ", h("small")], () =>
      arrangement.pickShip(index),
    ),
  );
  const shuffle = button("Shuffle", () => inTurn(deal));
  const ready = button("Ready", sail, {
    class: "primary",
    "aria-describedby": "hindrance",
  });

  const dragging = enableDragging(view, arrangement, draw);
  let asking = Promise.resolve();
  let sailing = false;

  /** One request at a time, with the ships held still, so that what is fixed is what is shown. */
  function inTurn(request) {
    const answered = asking.then(async () => {
      if (signal.aborted) return;
      dragging.cancel();
      arrangement.locked = true;
      await request().finally(() => (arrangement.locked = false));
    });
    asking = answered.catch(() => {});
    return answered;
  }

  async function deal() {
    const dealt = await live.shuffle();
    if (!sailing) arrangement.replace(ownFleet(dealt));
  }

  /** Ready means the fleet in view, so a shuffle that is still on its way is dropped. */
  async function sail() {
    sailing = true;
    await inTurn(() => live.place(arrangement.fleet, { ready: true })).finally(() => (sailing = false));
  }

  function changed(sentence, { moved, refused }) {
    note.textContent = sentence;
    set(note, { "data-refused": refused });
    draw();
    // Saved so that a reload finds it. If placing has ended meanwhile, the refusal is no news.
    if (moved && arrangement.legal) {
      live.place(arrangement.fleet).catch((error) => error.status === 409 || report(error));
    }
  }

  function draw(dragged) {
    const { selected } = arrangement;
    const fleet = dragged ? arrangement.fleet.with(selected, dragged) : arrangement.fleet;
    const ships = fleet.map((ship, key) => ({
      ...ship,
      key,
      selected: key === selected,
      clashing: Boolean(clash(rules, fleet, key)),
    }));
    const marks = rules.touching || selected === null ? undefined : keepClear(rules.board, ships);
    view.draw({ ships, marks });
    ships.forEach((ship, index) => {
      const where = ship.length > 1 ? `${ship.start} ${ship.direction}` : ship.start;
      set(picks[index], { "aria-pressed": String(ship.selected), class: ship.clashing && "clashing" });
      picks[index].lastChild.textContent = ship.clashing && !dragged ? `${where}, overlaps` : where;
    });
    ready.disabled = !arrangement.legal;
    hindrance.textContent = arrangement.legal ? "" : "Ships overlap. Part them before you sail.";
  }

  function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, dialog")) return;
    const { holding } = dragging;
    if (isR(event)) (holding ? dragging : arrangement).turn();
    else if (event.key === "Escape" && holding) dragging.putBack();
    else if (event.key === "Escape") arrangement.select(null);
    else if (event.shiftKey && event.key in ARROWS && !holding) arrangement.nudge(ARROWS[event.key]);
    else return;
    event.preventDefault();
  }

  addEventListener("keydown", press, { signal });
  draw();
  return [
    h(
      "section",
      { class: "waters own placing", "data-in-play": true },
      h("h2", null, "Your waters"),
      view.zoomButton,
      view.element,
    ),
    h(
      "div",
      { class: "helm" },
      h(
        "div",
        { class: "actions" },
        button("Rotate", () => arrangement.turn()),
        shuffle,
        ready,
      ),
      note,
      hindrance,
    ),
    instructions(rules),
    h(
      "section",
      { class: "dock" },
      h("h2", null, "Your fleet"),
      h(
        "ul",
        null,
        picks.map((pick) => h("li", null, pick)),
      ),
    ),
  ];
}

/** On a layout with no Latin letters, it is the key that lies where R usually does. */
const isR = ({ key, code }) => (/^[\x20-\x7e]$/.test(key) ? key.toLowerCase() === "r" : code === "KeyR");

/** The squares that the selected ship must stay off, because they lie beside another. */
function keepClear(board, ships) {
  const taken = ships.flatMap((ship) => ship.squares);
  const beside = ships.filter((ship) => !ship.selected).flatMap((ship) => ringOf(board, ship.squares));
  return new Map(beside.filter((square) => !taken.includes(square)).map((square) => [square, "clear"]));
}

function opening(game) {
  return `Move any ship, or sail as you are.${game.deadline ? " If time runs out, you get a random layout." : ""}`;
}

function instructions(rules) {
  return h(
    "p",
    { class: "aside help" },
    "Drag a ship, or select it and choose a square for its start. Select it again, or press ",
    h("kbd", null, "R"),
    ", to turn it. ",
    rules.touching ? "Ships may touch." : "Ships may not touch, even at a corner.",
  );
}

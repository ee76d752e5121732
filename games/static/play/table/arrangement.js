// A fleet being arranged, and what each gesture does to it. It knows nothing of the page.

import { clash, fitsBothWays, isLegal, placed, turned } from "../rules/layout.js";
import { placeOf, squareAt } from "../rules/squares.js";
import { spaced } from "../ui/words.js";

export class Arrangement {
  selected = null;
  /** Set while the server deals or fixes the fleet. A change made then would be shown, and not be true. */
  locked = false;
  /** The last square that was picked, and whether that moved a ship to it. */
  #picked = null;

  /** `onChange(sentence, {moved, refused})` follows every gesture. */
  constructor(rules, fleet, onChange) {
    Object.assign(this, { rules, fleet, onChange });
  }

  get legal() {
    return isLegal(this.rules, this.fleet);
  }

  /** The index of the ship on a square, or -1. Where ships overlap, the selected one is on top. */
  shipAt(square) {
    if (this.fleet[this.selected]?.squares.includes(square)) return this.selected;
    return this.fleet.findLastIndex((ship) => ship.squares.includes(square));
  }

  replace(fleet) {
    this.fleet = fleet;
    this.selected = null;
    this.onChange("The fleet has a new layout.", {});
  }

  select(index) {
    this.selected = index;
    this.#picked = null;
    if (index === null) return this.onChange("No ship is selected.", {});
    const { name, start } = this.fleet[index];
    this.onChange(`The ${spaced(name)} at ${start} is selected. Choose a square for its start.`, {});
  }

  pickShip(index) {
    if (index === this.selected) this.turn();
    else this.select(index);
  }

  /** The selected ship turns at its start, or where it was just picked. Its other squares slide it along. */
  pickSquare(square, isSecondClick) {
    const index = this.shipAt(square);
    const again = square === this.#picked?.square;
    if (again && isSecondClick && this.#picked.moved) return;
    const another = index >= 0 && index !== this.selected;
    const turning = index >= 0 && !another && (again || square === this.fleet[index].start);
    if (another) this.select(index);
    else if (turning) this.turn();
    else this.moveTo(placeOf(square));
    this.#picked = { square, moved: !another && !turning };
  }

  drop(ship) {
    this.#change("move there", () => ship);
  }

  moveTo(place) {
    const { board } = this.rules;
    const wantedStart = squareAt(board, place.column, place.row);
    this.#change("move there", (ship) => placed(board, ship, place), wantedStart);
  }

  nudge([across, down]) {
    this.#change("move there", (ship) => {
      const { column, row } = placeOf(ship.start);
      return placed(this.rules.board, ship, { column: column + across, row: row + down });
    });
  }

  turn() {
    const ship = this.fleet[this.selected];
    if (ship?.length === 1) this.onChange("A ship of one square is the same either way round.", {});
    else if (ship && !fitsBothWays(this.rules.board, ship))
      this.onChange(`The ${spaced(ship.name)} is too long to turn on this board.`, { refused: true });
    else this.#change("turn here", () => turned(this.rules.board, ship), ship?.start);
  }

  #change(verb, change, wantedStart) {
    if (this.locked) return this.onChange("One moment: the fleet is with the server.", { refused: true });
    if (this.selected === null) return this.onChange("Select a ship first.", { refused: true });
    const ship = change(this.fleet[this.selected]);
    const name = `The ${spaced(ship.name)}`;
    const trouble = clash(this.rules, this.fleet, this.selected, ship);
    const other = trouble && `the ${spaced(trouble.other.name)} at ${trouble.other.start}`;
    // Where ships may touch, overlapping is let stand for now: it is often the way to where you are going.
    if (trouble && !this.rules.touching) {
      return this.onChange(`${name} cannot ${verb}: it would ${trouble.fault} ${other}.`, { refused: true });
    }
    this.fleet = this.fleet.with(this.selected, ship);
    const slid = wantedStart && wantedStart !== ship.start ? ", to stay on the board" : "";
    const overlap = trouble ? ` It overlaps ${other}.` : "";
    this.onChange(`${name} lies ${ship.direction} from ${ship.start}${slid}.${overlap}`, { moved: true });
  }
}

// The fields of house rules. Lists hold each within its limits, and the server judges them as a whole.

import { button } from "../ui/controls.js";
import { h, set } from "../ui/dom.js";
import { shipLabel } from "../ui/words.js";

/** @typedef {import("../rules/turns.js").Rules} Rules */

/** @type {(first: number, last: number) => [number, number][]} */
const range = (first, last) =>
  Array.from({ length: last - first + 1 }, (_, index) => [first + index, first + index]);

const MOST_SHIPS = 20;
const LONGEST_NAME = 30;
const SIDES = range(5, 20);
const LENGTHS = range(1, 10);
const COUNTS = range(1, MOST_SHIPS);
const SHOTS = [...range(1, 5), ["afloat", "One for each ship afloat"]];
const NEW_SHIP = { length: 2, count: 1 };

/** @type {(options: Array[], chosen: number | string, attributes?: object) => HTMLSelectElement} */
const list = (options, chosen, attributes) =>
  h(
    "select",
    attributes,
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );

/** @type {(text: string, select: HTMLSelectElement) => HTMLElement} */
const titled = (text, select) => h("div", { class: "field" }, h("label", { for: select.id }, text), select);

/** @type {(checked: boolean) => HTMLInputElement} */
const box = (checked) => h("input", { type: "checkbox", checked });

/**
 * @param {Rules} rules What it starts with.
 * @param {(rules: Rules) => void} onChange A ship that was given no name has none.
 * @returns {HTMLElement}
 */
export function rulesEditor(rules, onChange) {
  const columns = list(SIDES, rules.board.columns, { id: "rules-columns" });
  const rows = list(SIDES, rules.board.rows, { id: "rules-rows" });
  const shots = list(SHOTS, rules.shots, { id: "rules-shots" });
  const [touching, together, naming] = [rules.touching, rules.together, rules.hits_name_ship].map(box);
  const salvo = h("label", { hidden: rules.shots === 1 }, together, "Fire a turn’s shots together");
  const fleet = fleetEditor(rules.ships, changed);

  function changed() {
    const several = shots.value !== "1";
    set(salvo, { hidden: !several });
    onChange({
      board: { columns: Number(columns.value), rows: Number(rows.value) },
      ships: fleet.read(),
      touching: touching.checked,
      shots: Number(shots.value) || shots.value,
      together: several && together.checked,
      hits_name_ship: naming.checked,
    });
  }

  return h(
    "div",
    { class: "rules-editor", oninput: changed },
    h("div", { class: "sides" }, titled("Columns", columns), titled("Rows", rows)),
    fleet.element,
    titled("Shots in a turn", shots),
    h(
      "div",
      { class: "choice" },
      h(
        "div",
        null,
        salvo,
        h("label", null, touching, "Ships may touch"),
        h("label", null, naming, "A hit names the ship"),
      ),
    ),
  );
}

/**
 * A row for each kind of ship.
 * @param {import("../rules/turns.js").ShipKind[]} ships
 * @param {() => void} onChange Called when a row is added or removed.
 */
function fleetEditor(ships, onChange) {
  const rows = h("ul", null, ships.map(rowOf));
  const add = button("Add a ship", () => {
    rows.appendChild(rowOf(NEW_SHIP)).firstChild.focus();
    number();
    onChange();
  });

  /** @type {(kind: {name?: string, length: number, count: number}) => HTMLElement} */
  function rowOf({ name, length, count }) {
    const text = { value: name && shipLabel(name), maxlength: LONGEST_NAME, placeholder: "Optional" };
    const row = h(
      "li",
      null,
      h("input", { ...text, autocomplete: "off" }),
      list(LENGTHS, length),
      list(COUNTS, count),
      button("✕", () => {
        row.remove();
        number();
        add.focus();
        onChange();
      }),
    );
    return row;
  }

  /** A name's field is called as the API calls it, so that a refusal of the form marks it. */
  function number() {
    [...rows.children].forEach(({ children: [name, length, count, remove] }, index) => {
      const ship = `ship ${index + 1}`;
      set(name, { "aria-label": `Name of ${ship}`, name: `rules.ships[${index}].name` });
      set(length, { "aria-label": `Length of ${ship}` });
      set(count, { "aria-label": `How many of ${ship}` });
      set(remove, { "aria-label": `Remove ${ship}`, disabled: rows.children.length === 1 });
    });
    add.disabled = rows.children.length === MOST_SHIPS;
  }

  const read = () =>
    [...rows.children].map(({ children: [name, length, count] }) => ({
      ...(name.value.trim() && { name: name.value.trim() }),
      length: Number(length.value),
      count: Number(count.value),
    }));

  number();
  const headings = ["Name", "Length", "Number"].map((text) => h("small", null, text));
  const element = h(
    "fieldset",
    { class: "fleet-editor" },
    h("legend", null, "Ships"),
    h("div", { "aria-hidden": "true" }, headings),
    rows,
    add,
  );
  return { element, read };
}

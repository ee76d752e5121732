// How people play elsewhere. As in the API, `rules` replace those of `ruleset`, which gives the default options.

/** @typedef {{title: string, note: string, ruleset: string, rules: object}} Preset */

const GERMAN_FLEET = [
  { name: "carrier", length: 5, count: 1 },
  { name: "battleship", length: 4, count: 2 },
  { name: "cruiser", length: 3, count: 3 },
  { name: "destroyer", length: 2, count: 4 },
];

/** @type {Preset[]} */
export const PRESETS = [
  { title: "Boxed game", note: "hits name the ship", ruleset: "classic", rules: { hits_name_ship: true } },
  {
    title: "Boxed Salvo",
    note: "answered one by one",
    ruleset: "classic",
    rules: { shots: "afloat", hits_name_ship: true },
  },
  { title: "Paper Salvo", note: "called together", ruleset: "salvo", rules: {} },
  { title: "French", note: "three shots a turn", ruleset: "ten_ship", rules: { shots: 3 } },
  { title: "German", note: "a crowded sea", ruleset: "ten_ship", rules: { ships: GERMAN_FLEET } },
  { title: "Italian", note: "no touching", ruleset: "classic", rules: { touching: false } },
  { title: "Research", note: "8 by 8", ruleset: "classic", rules: { board: { columns: 8, rows: 8 } } },
];

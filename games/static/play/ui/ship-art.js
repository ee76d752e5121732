// Ships from above, bow to the right. A square is 40 units long.

import { svg } from "./dom.js";

const shape = (part, d) => svg("path", { class: part, d });
const block = (part, x, y, width, height, rx = 2) => svg("rect", { class: part, x, y, width, height, rx });
const disc = (part, cx, r) => svg("circle", { class: part, cx, cy: 20, r });

function turret(x, facing) {
  return [shape("barrel", `M${x} 18h${13 * facing}M${x} 22h${13 * facing}`), disc("gear", x, 5.5)];
}

function warship(end) {
  const middle = end / 2 - 3;
  return [
    shape(
      "hull",
      `M11 7H${end - 34}Q${end - 14} 8 ${end - 3} 20Q${end - 14} 32 ${end - 34} 33H11Q4 32 4 20T11 7Z`,
    ),
    shape(
      "deck",
      `M12 10H${end - 34}Q${end - 18} 11 ${end - 9} 20Q${end - 18} 29 ${end - 34} 30H12Q7 29 7 20T12 10Z`,
    ),
    end > 80 && turret(25, -1),
    end > 120 && [turret(48, -1), turret(end - 58, 1)],
    block("gear", middle - (end > 80 ? 16 : 22), 13, end > 80 ? 32 : 22, 14, 4),
    disc("hull", middle - (end > 80 ? 7 : 13), 3.5),
    end > 80 && disc("hull", middle + 4, 3.5),
    turret(end - (end > 80 ? 34 : 31), 1),
  ];
}

function carrier(end) {
  return [
    shape("hull", `M4 10L12 5H${end - 22}L${end - 4} 13V27L${end - 22} 35H12L4 30Z`),
    shape("deck", `M7 12L13 8H${end - 23}L${end - 7} 15V25L${end - 23} 32H13L7 28Z`),
    shape("runway", `M14 18H${end - 14}`),
    block("gear", end * 0.55, 26, 28, 8),
    [24, 42].map((x) => shape("gear", `M${x} 23l11 4l-11 4l3 -4Z`)),
  ];
}

function submarine(end) {
  return [
    shape("hull", "M4 11L16 18V22L4 29Z"),
    shape("hull", `M7 20Q16 10 36 10H${end - 18}Q${end - 4} 10 ${end - 4} 20T${end - 18} 30H36Q16 30 7 20Z`),
    block("deck", 22, 16, end - 34, 8, 4),
    block("gear", end * 0.55 - 2, 11.5, 4, 17),
    block("gear", end * 0.55 - 10, 15.5, 22, 9, 4.5),
  ];
}

function boat() {
  return [
    shape("hull", "M7 10H20Q31 11 37 20Q31 29 20 30H7Q4 30 4 20T7 10Z"),
    shape("deck", "M8 13H20Q27 14 32 20Q27 26 20 27H8Q7 26 7 20T8 13Z"),
    block("gear", 12, 15.5, 11, 9, 3),
  ];
}

const DESIGNS = new Map([
  ["carrier", carrier],
  ["submarine", submarine],
]);

export function shipArt({ name, length }) {
  const design = length === 1 ? boat : (DESIGNS.get(name) ?? warship);
  const attributes = { class: "ship-art", viewBox: `0 0 ${length * 40} 40`, "aria-hidden": "true" };
  return svg("svg", { ...attributes, vars: { length } }, design(length * 40));
}

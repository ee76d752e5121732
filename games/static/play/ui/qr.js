import { encode } from "../vendor/uqr.js";
import { svg } from "./dom.js";

/**
 * A picture to scan. It is black on white in either theme, since some scanners read nothing else.
 * @param {string} text
 * @param {string} [name] For a screen reader.
 * @returns {SVGElement}
 */
export function qrCode(text, name = "A code to scan") {
  const { data, size } = encode(text, { ecc: "M", border: 4 });
  const dots = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  const box = { viewBox: `0 0 ${size} ${size}`, "shape-rendering": "crispEdges" };
  return svg(
    "svg",
    { class: "qr", role: "img", "aria-label": name, ...box },
    svg("rect", { width: size, height: size, fill: "#fff" }),
    svg("path", { d: dots.join(""), fill: "#000" }),
  );
}

// A line, within a band that shows how sure it is.

import { h, svg } from "./dom.js";

const MOST_DOTS = 30;

/**
 * @param {object} chart
 * @param {{value: number, low?: number, high?: number}[]} chart.points Evenly spaced, and at least two.
 * @param {number[]} chart.range The values at the top and at the bottom.
 * @param {string[]} chart.ends What the first and the last point are.
 * @param {string} chart.summary For a screen reader.
 * @param {(value: number) => string | number} [chart.words] For the scale.
 * @returns {HTMLElement}
 */
export function lineChart({ points, range: [top, bottom], ends, summary, words = (value) => value }) {
  const line = (name) =>
    points.map((point, index) => {
      const depth = ((point[name] ?? point.value) - top) / (bottom - top);
      return `${(100 * index) / (points.length - 1)},${100 * depth}`;
    });
  const dots = line("value").slice(points.length > MOST_DOTS ? -1 : 0);
  // The drawing stretches to any width, so its labels stay outside it, as text.
  const drawing = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": summary },
    svg("path", { class: "rule", d: "M0 0H100M0 50H100M0 100H100" }),
    svg("polygon", { class: "band", points: [...line("high"), ...line("low").reverse()].join(" ") }),
    svg("polyline", { class: "line", points: line("value").join(" ") }),
    svg("path", { class: "dots", d: dots.map((point) => `M${point}h0`).join("") }),
  );
  const axis = (side, texts) =>
    h(
      "div",
      { class: side, "aria-hidden": "true" },
      texts.map((text) => h("span", null, text)),
    );
  const scale = [top, (top + bottom) / 2, bottom].map(words);
  return h("div", { class: "chart" }, axis("scale", scale), drawing, axis("dates", ends));
}

// The frame of a plot: an SVG with two axes, and the scales that place values in it.

import { shape, shortened } from "./dom.js";
import { scale, ticks } from "./scales.js";

/**
 * @typedef {object} Axis
 * @property {[number, number]} [domain] needed unless there are names
 * @property {string} [title]
 * @property {boolean} [log]
 * @property {boolean} [whole] mark only whole numbers
 * @property {string[]} [names] of categories, which stand at 0, 1, 2…; as many are written as fit
 * @property {[number, string][]} [ticks] in place of round values; [] for none
 * @property {{value: number, text?: string}[]} [guides] dashed lines, such as thresholds
 */

const LETTER = 6.3; // about the width of a character, in pixels
const LONGEST_NAME = 16;

/**
 * Replaces what the container holds. Draw into `marks`, which lies over the grid and under the guides.
 * @param {HTMLElement} container
 * @param {{label: string, x: Axis, y: Axis, height?: number}} options `label` describes it to a screen reader
 */
export function frame(container, { label, x: across, y: up, height = 240 }) {
  const width = container.clientWidth;
  const yTicks = ticksOf(up, height / 55, (height - 40) / 14);
  const top = across.guides?.some(({ text }) => text) ? 18 : 8;
  const left = (up.title ? 20 : 2) + (yTicks.length ? 8 + LETTER * longest(yTicks) : 6);
  const right = width - 12;
  const xTicks = ticksOf(across, (right - left) / 75, (right - left) / 16);
  const slanted = Boolean(across.names) && longest(xTicks) * LETTER + 8 > (right - left) / xTicks.length;
  const tickRoom = slanted ? 14 + longest(xTicks) * LETTER * 0.72 : xTicks.length ? 20 : 4;
  const bottom = height - tickRoom - (across.title ? 18 : 0);
  const x = scale(domainOf(across), [left, right], across.log);
  const y = scale(domainOf(up), [bottom, top], up.log);

  const axes = shape("g", { class: "plot-axes" });
  for (const [value, text] of yTicks) {
    axes.append(
      shape("path", { class: "plot-grid", d: `M${left},${crisp(y(value))}H${right}` }),
      shape("text", { x: left - 6, y: y(value), dy: "0.32em", "text-anchor": "end" }, text),
    );
  }
  for (const [value, text] of xTicks) {
    const place = `translate(${x(value)},${bottom + (slanted ? 10 : 16)})${slanted ? " rotate(-45)" : ""}`;
    axes.append(
      shape("path", { d: `M${crisp(x(value))},${bottom}v4` }),
      shape("text", { transform: place, "text-anchor": slanted ? "end" : "middle" }, text),
    );
  }
  axes.append(shape("path", { d: `M${left},${crisp(bottom)}H${right}` }));
  const title = (text, transform) => shape("text", { transform, "text-anchor": "middle" }, text);
  if (across.title) axes.append(title(across.title, `translate(${(left + right) / 2},${height - 4})`));
  if (up.title) axes.append(title(up.title, `translate(11,${(top + bottom) / 2}) rotate(-90)`));

  const area = { x, y, left, right, top, bottom, width, height };
  const marks = shape("g");
  const svg = shape(
    "svg",
    { width, height, role: "img", "aria-label": label },
    axes,
    marks,
    guides(area, across, up),
  );
  container.replaceChildren(svg);
  return { ...area, svg, marks };
}

function guides({ x, y, left, right, top, bottom }, across, up) {
  const group = shape("g", { class: "plot-guides" });
  for (const { value, text = "" } of across.guides ?? []) {
    const at = Math.max(left, Math.min(right, x(value) || left));
    const anchor = at < left + 30 ? "start" : at > right - 30 ? "end" : "middle";
    group.append(
      shape("path", { d: `M${at},${top - (text ? 3 : 0)}V${bottom}` }),
      shape("text", { x: at, y: top - 7, "text-anchor": anchor }, text),
    );
  }
  for (const { value, text = "" } of up.guides ?? []) {
    if (!(y(value) >= top && y(value) <= bottom)) continue;
    group.append(
      shape("path", { d: `M${left},${crisp(y(value))}H${right}` }),
      shape("text", { x: right, y: y(value) - 4, "text-anchor": "end" }, text),
    );
  }
  return group;
}

/** @param {Axis} axis */
const domainOf = (axis) => axis.domain ?? [-0.5, axis.names.length - 0.5];

/** @param {Axis} axis @returns {[number, string][]} */
function ticksOf(axis, numbers, names) {
  if (axis.ticks) return axis.ticks;
  if (!axis.names) return ticks(axis.domain, numbers, axis.log, axis.whole);
  const stride = Math.ceil(axis.names.length / Math.max(names, 1));
  return axis.names.map((name, i) => [i, shortened(name, LONGEST_NAME)]).filter(([i]) => i % stride === 0);
}

const longest = (marked) => Math.max(0, ...marked.map(([, text]) => text.length));
const crisp = (pixel) => Math.round(pixel) + 0.5;

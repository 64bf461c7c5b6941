// Profiles and curves: lines, each with a band, points or error bars if it has them.

import { frame } from "./axes.js";
import { formatNumber, keepDrawn, seriesColour, shape } from "./dom.js";
import { legend } from "./legend.js";
import { extent } from "./scales.js";
import { describeOnHover } from "./tooltip.js";

/**
 * @typedef {object} Series A null breaks the line.
 * @property {(number | null)[]} y
 * @property {number[]} [x] 0, 1, 2… if left out, which suits an axis of names
 * @property {(number | null)[]} [low] with `high`, a band
 * @property {(number | null)[]} [high]
 * @property {boolean} [bars] draw low and high as error bars instead
 * @property {string} [name] series with names are in the legend, if there are several
 * @property {string} [colour]
 * @property {boolean} [points]
 * @property {boolean} [line] false for points alone
 * @property {boolean} [dashed]
 * @property {boolean} [faint] thin and pale, as one of many behind a mean
 * @property {string[]} [labels] of the points, for the tooltip
 */

/**
 * @param {HTMLElement} container
 * @param {{label: string, series: Series[], x?: import("./axes.js").Axis, y?: import("./axes.js").Axis,
 *   height?: number}} options domains that are left out fit the data
 */
export function lines(container, { label, series: given, x: across = {}, y: up = {}, height }) {
  const series = given.map((one, i) => ({
    ...one,
    x: one.x ?? Array.from(one.y, (_, at) => at),
    colour: one.colour ?? (given.length > 1 ? seriesColour(i) : "var(--accent)"),
  }));
  const all = (...keys) => series.flatMap((one) => keys.flatMap((key) => [...(one[key] ?? [])]));
  const axes = {
    x: across.names ? across : { domain: extent(all("x"), 0.03, across.log), ...across },
    y: { domain: extent(all("y", "low", "high"), 0.06, up.log), ...up },
  };
  const named = [
    ...new Map(series.filter(({ name, faint }) => name && !faint).map((one) => [one.name, one])).values(),
  ];

  keepDrawn(container, () => {
    const area = frame(container, { label, height, ...axes });
    area.marks.append(...series.map((one) => drawn(one, area)));
    if (named.length > 1) container.append(legend(named));
    describeOnHover(area.svg, (x, y) => {
      const [one, i] = nearest(series, area, x, y);
      if (!one) return null;
      const where =
        one.labels?.[i] ?? across.names?.[one.x[i]] ?? `${across.title ?? ""} ${formatNumber(one.x[i])}`;
      return [one.name, where, formatNumber(one.y[i])].filter(Boolean);
    });
  });
}

/** @param {Series} one */
function drawn(one, { x, y }) {
  const group = shape("g", { colour: one.colour, class: `plot-series${one.faint ? " faint" : ""}` });
  const through = (run, values) =>
    run.map((i) => `${x(one.x[i]).toFixed(1)},${y(values[i]).toFixed(1)}`).join("L");
  for (const run of one.low ? runs(one.low, one.high) : []) {
    const d = one.bars
      ? run.map((i) => `M${x(one.x[i])},${y(one.low[i])}V${y(one.high[i])}`).join("")
      : `M${through(run, one.low)}L${through(run.toReversed(), one.high)}Z`;
    group.append(shape("path", { d, class: one.bars ? "plot-error" : "plot-band" }));
  }
  for (const run of runs(one.y)) {
    const kind = `plot-line${one.dashed ? " dashed" : ""}`;
    if (one.line !== false) group.append(shape("path", { d: `M${through(run, one.y)}`, class: kind }));
    if (one.points || one.line === false || (run.length === 1 && !one.faint)) {
      group.append(...run.map((i) => shape("circle", { cx: x(one.x[i]), cy: y(one.y[i]), r: 2.75 })));
    }
  }
  return group;
}

/** The unbroken stretches of positions at which every column has a value. @returns {number[][]} */
function runs(...columns) {
  const found = [[]];
  for (let i = 0; i < columns[0].length; i++) {
    if (columns.every((column) => Number.isFinite(column[i]))) found.at(-1).push(i);
    else found.push([]);
  }
  return found.filter((run) => run.length);
}

function nearest(series, area, x, y) {
  let [best, least] = [[], 40];
  for (const one of series) {
    one.y.forEach((value, i) => {
      const distance = Math.hypot(area.x(one.x[i]) - x, area.y(value ?? NaN) - y);
      if (distance < least) [best, least] = [[one, i], distance];
    });
  }
  return best;
}

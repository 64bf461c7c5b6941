// A scatter plot on a canvas, for as many points as a genome has genes.

import { frame } from "./axes.js";
import { canvas, keepDrawn, pointIn, resolved, seriesColour, shape, shortened } from "./dom.js";
import { legend } from "./legend.js";
import { extent } from "./scales.js";
import { describeOnHover, hideTooltip, showTooltip } from "./tooltip.js";

const REACH = 14; // pixels within which the pointer is on a point
const MOST_ROUND = 10_000; // beyond so many, points are too small for their shape to show
const MOST_NAMED = 20;

/**
 * With the focus on it, the arrow keys walk through the points and Enter clicks one.
 * @param {HTMLElement} container
 * @param {object} options
 * @param {string} options.label
 * @param {ArrayLike<number | null>} options.xs
 * @param {ArrayLike<number | null>} options.ys a point that lacks either is left out
 * @param {import("./axes.js").Axis} [options.x] a domain that is left out fits the data
 * @param {import("./axes.js").Axis} [options.y]
 * @param {{name?: string, colour?: string}[]} [options.groups] later ones are drawn on top; names make a legend
 * @param {(point: number) => number} [options.groupOf] a position in `groups`
 * @param {(point: number) => string[]} [options.describe] the tooltip; its first line names the point
 * @param {(point: number) => void} [options.onClick]
 * @param {(points: number[]) => void} [options.onSelect] lets the user drag a box around points
 * @param {number} [options.radius]
 * @param {number} [options.height]
 * @returns {{highlight: (points: Iterable<number>) => void}} rings points, and names them if they are few
 */
export function scatter(container, options) {
  const { label, xs, ys, x = {}, y = {}, describe, height = 380 } = options;
  const groups = options.groups?.map((group, i) => ({ colour: seriesColour(i), ...group })) ?? [
    { colour: "var(--accent)" },
  ];
  const radius = options.radius ?? (xs.length > 5000 ? 1.4 : xs.length > 400 ? 2.2 : 4);
  const axes = { x: { domain: extent(xs, 0.05, x.log), ...x }, y: { domain: extent(ys, 0.05, y.log), ...y } };
  let highlighted = [];
  let showHighlights = () => {};

  keepDrawn(container, () => {
    const area = frame(container, { label, height, ...axes });
    const places = placed(xs, ys, area);
    const context = canvas(area.width, height);
    paint(context, places, groups, options.groupOf ?? (() => 0), radius);
    // The axes lie under the canvas, and what follows the user lies over it.
    const rings = shape("g", { class: "plot-rings" });
    const over = shape("svg", { width: area.width, height, class: "plot-over" }, area.svg.lastChild, rings);
    container.append(context.canvas, over);
    const named = groups.filter(({ name }) => name);
    if (named.length) container.append(legend(named));

    showHighlights = () => {
      const shown = highlighted.filter((i) => !Number.isNaN(places.x[i]));
      const d = shown.map((i) => ring(places.x[i], places.y[i], radius + 2)).join("");
      const few = describe && shown.length <= MOST_NAMED ? shown : [];
      rings.replaceChildren(
        shape("path", { d }),
        ...few.map((i) => nameAt(describe(i)[0], places.x[i], places.y[i], area)),
      );
    };
    showHighlights();
    if (describe || options.onClick || options.onSelect) interact(over, places, radius, options);
  });

  return {
    highlight(points) {
      highlighted = [...points];
      showHighlights();
    },
  };
}

/** Each point's pixel, or NaN if it is not on the plot, and the points that are. */
function placed(xs, ys, { x, y, left, right, top, bottom }) {
  const places = { x: new Float32Array(xs.length).fill(NaN), y: new Float32Array(xs.length), points: [] };
  for (let i = 0; i < xs.length; i++) {
    const [across, down] = [x(xs[i] ?? NaN), y(ys[i] ?? NaN)];
    if (!(across >= left - 1 && across <= right + 1 && down >= top - 1 && down <= bottom + 1)) continue;
    [places.x[i], places.y[i]] = [across, down];
    places.points.push(i);
  }
  return places;
}

function paint(context, { x, y, points }, groups, groupOf, radius) {
  const members = groups.map(() => []);
  for (const i of points) members[groupOf(i)]?.push(i);
  context.globalAlpha = points.length > 400 ? 0.6 : 0.85;
  groups.forEach(({ colour }, group) => {
    context.fillStyle = resolved(colour);
    const round = members[group].length <= MOST_ROUND;
    for (const i of members[group]) {
      if (round) {
        context.beginPath();
        context.arc(x[i], y[i], radius, 0, 2 * Math.PI);
        context.fill();
      } else context.fillRect(x[i] - radius * 0.8, y[i] - radius * 0.8, radius * 1.6, radius * 1.6);
    }
  });
}

const ring = (x, y, r) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;

function nameAt(name, x, y, { right }) {
  const flipped = x > right - 110;
  const place = { x: x + (flipped ? -9 : 9), y, dy: "0.32em", "text-anchor": flipped ? "end" : "start" };
  return shape("text", place, shortened(name, 18));
}

function interact(over, places, radius, { label, describe, onClick, onSelect }) {
  const cursor = shape("path", { class: "plot-cursor" });
  over.append(cursor);
  let current = -1;
  const point = (i) => {
    current = i;
    cursor.setAttribute("d", i < 0 ? "" : ring(places.x[i], places.y[i], radius + 2.5));
    over.classList.toggle("clickable", i >= 0 && Boolean(onClick));
    return i < 0 ? null : describe?.(i);
  };
  describeOnHover(over, (x, y) => point(nearest(places, x, y)));
  over.addEventListener("pointerleave", () => point(-1));
  const dragged = onSelect ? brush(over, places, onSelect) : () => false;
  over.addEventListener("click", (event) => {
    const i = nearest(places, ...pointIn(event, over));
    if (i >= 0 && !dragged()) onClick?.(i);
  });

  Object.assign(over, {
    tabIndex: 0,
    role: "application",
    ariaLabel: `${label}. Arrow keys move between points.`,
  });
  over.addEventListener("blur", hideTooltip);
  over.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && current >= 0) onClick?.(current);
    const [along, sign] =
      { ArrowRight: ["x", 1], ArrowLeft: ["x", -1], ArrowDown: ["y", 1], ArrowUp: ["y", -1] }[event.key] ??
      [];
    if (!sign || !places.points.length) return;
    event.preventDefault();
    const order = places.points.toSorted((a, b) => places[along][a] - places[along][b]);
    const lines = point(
      order.at(current < 0 ? Math.min(sign, 0) : (order.indexOf(current) + sign) % order.length),
    );
    const { left, top } = over.getBoundingClientRect();
    if (lines) showTooltip(lines, left + places.x[current], top + places.y[current]);
  });
}

function nearest(places, x, y) {
  let [best, least] = [-1, REACH ** 2];
  for (const i of places.points) {
    const distance = (places.x[i] - x) ** 2 + (places.y[i] - y) ** 2;
    if (distance < least) [best, least] = [i, distance];
  }
  return best;
}

/** @returns {() => boolean} whether the last press was a drag */
function brush(over, places, onSelect) {
  const box = shape("path", { class: "plot-brush" });
  over.append(box);
  let [start, end] = [null, null];
  over.addEventListener("pointerdown", (event) => {
    [start, end] = [pointIn(event, over), null];
    over.setPointerCapture(event.pointerId);
  });
  over.addEventListener("pointermove", (event) => {
    const now = pointIn(event, over);
    if (!start || (!end && Math.hypot(now[0] - start[0], now[1] - start[1]) < 5)) return;
    end = now;
    box.setAttribute("d", `M${start}H${end[0]}V${end[1]}H${start[0]}Z`);
  });
  over.addEventListener("lostpointercapture", () => {
    const within = (value, side) => (value - start[side]) * (value - end[side]) <= 0;
    if (end) onSelect(places.points.filter((i) => within(places.x[i], 0) && within(places.y[i], 1)));
    box.setAttribute("d", "");
    start = null;
  });
  return () => Boolean(end);
}

// Draws each partition's profile and small heatmap as it comes into view, and the gap curve.

import { pageData } from "../plots/dom.js";
import { lines } from "../plots/lines.js";
import { extent, ticks } from "../plots/scales.js";
import { description, lowerContrast, paint, showColourKey, tile } from "./cells.js";

const MOST_ROWS = 56;
const MOST_COLUMNS = 240;

const { axis, grid, columns, gap, partitions } = pageData("partitions-data");
const list = document.getElementById("partitions");
const edge = ({ mean = [], sd }, sign) =>
  mean.map((value, i) => (value === null ? null : value + sign * sd[i]));
// One scale for all, so that partitions can be compared. The widest spreads are cut off to fit it.
const spreads = partitions.flatMap(({ sd = [] }) => sd).sort((a, b) => a - b);
const [least, most] = extent(partitions.flatMap(({ mean = [] }) => mean));
const margin = Math.max(spreads[spreads.length >> 1] ?? 0, (most - least) / 20);
const domain = [least - margin, most + margin];
const within = (values) => values.map((value) => value && Math.max(domain[0], Math.min(domain[1], value)));

async function draw(card, partition) {
  const plot = card.querySelector("[data-profile]");
  const labels = columns ?? partition.mean.map(() => "Mean");
  lines(plot, {
    label: `Mean profile of partition ${partition.part}`,
    series: [
      { y: partition.mean, low: within(edge(partition, -1)), high: within(edge(partition, 1)), labels },
    ],
    x: { ticks: [], domain: [-0.5, partition.mean.length - 0.5] },
    y: { domain, ticks: ticks(domain, 3) },
    height: 96,
  });
  // The heatmap lies under the profile, column for column.
  card.style.setProperty("--inset", `${plot.querySelector(".plot-grid")?.getBBox().x ?? 0}px`);
  plot.addEventListener("click", () => card.querySelector("h3 a").click());
  await drawCells(card.querySelector("canvas"), partition);
}

/** The members run down, and what they were measured over runs across, as in the profile. */
async function drawCells(canvas, { start, size }) {
  const length = description.counts[axis === "genes" ? "arrays" : "genes"];
  const members = [start, start + size, Math.ceil(size / MOST_ROWS)];
  const across = [0, length, Math.ceil(length / MOST_COLUMNS)];
  const width = Math.ceil(length / across[2]);
  if (axis === "genes") return paint(canvas, await tile(members, across), width);
  const values = await tile(across, members);
  const height = values.length / width;
  const turned = values.map((_, i) => values[(i % width) * height + Math.floor(i / width)]);
  paint(canvas, turned, width);
}

function drawGap({ gaps, errors, best }) {
  const reach = (sign) => gaps.map((value, i) => value + sign * errors[i]);
  lines(document.getElementById("gap-curve"), {
    label: `The gap statistic for k from 1 to ${gaps.length}; ${best} was chosen`,
    series: [
      { x: gaps.map((_, i) => i + 1), y: gaps, low: reach(-1), high: reach(1), bars: true, points: true },
    ],
    x: { title: "Partitions (k)", whole: true, guides: [{ value: best, text: "chosen" }] },
    y: { title: "Gap" },
  });
}

const cards = [...list.children];
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
      watcher.unobserve(target);
      draw(target, partitions[cards.indexOf(target)]);
    }
  },
  { root: list.closest(".patterns"), rootMargin: "1500px" },
);
lowerContrast(Number(Math.max(-domain[0], domain[1]).toPrecision(2)));
if (grid) list.style.setProperty("--across", grid[0]);
for (const card of list.querySelectorAll(".partition:not(.vacant)")) watcher.observe(card);
if (gap) drawGap(gap);
showColourKey();

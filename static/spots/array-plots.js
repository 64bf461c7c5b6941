// One array's MA plots, and the map of its slide.

import { canvas, formatNumber, keepDrawn, resolved } from "../plots/dom.js";
import { rampLegend } from "../plots/legend.js";
import { extent } from "../plots/scales.js";
import { scatter } from "../plots/scatter.js";

const HEIGHT = 320;
const STEPS = 32;
const RATIO_RAMP = { low: [0, 255, 0], middle: [0, 0, 0], high: [255, 0, 0] };
const LEVEL_RAMP = { low: [16, 24, 56], middle: [50, 130, 170], high: [255, 245, 170] };

const mapped = document.getElementById("mapped");

/** @param {object} spots as portal/spots/previews.py gives them */
export function plotArray(spots) {
  const remark = document.getElementById("plot-remark");
  const sampled =
    spots.ids.length < spots.spots ? `A random ${formatNumber(spots.ids.length)} spots are drawn.` : "";
  remark.textContent = `${spots.remark} ${sampled}`.trim();
  remark.hidden = !remark.textContent;
  const domain = extent([...spots.before, ...spots.after], 0.05);
  for (const when of ["before", "after"]) {
    scatter(document.getElementById(`ma-${when}`), {
      label: `Log ratio against intensity, ${when} normalising`,
      xs: spots.intensity,
      ys: spots[when],
      x: { title: "A: mean log2 signal" },
      y: { title: "M: log2 red / green", domain, guides: [{ value: 0 }] },
      groups: [
        { name: "Left out", colour: "var(--plot-dropped)" },
        { name: "Used", colour: "var(--plot-bar)" },
      ],
      groupOf: (spot) => Number(spots.kept[spot]),
      describe: (spot) => [
        spots.ids[spot] || "No id",
        `M ${formatNumber(spots[when][spot])}, A ${formatNumber(spots.intensity[spot])}`,
      ],
      height: HEIGHT,
    });
  }
  mapped.onchange = () => mapSlide(spots, mapped.value);
  mapped.onchange();
}

function mapSlide(spots, quantity) {
  const container = document.getElementById("slide-map");
  const isRatio = quantity === "before" || quantity === "after";
  const values = spots[quantity];
  const [low, high] = usualRange(values, isRatio);
  const colours = ramp(isRatio ? RATIO_RAMP : LEVEL_RAMP);
  const [across, down] = [extent(spots.x, 0.02), extent(spots.y, 0.02)];
  const [wide, tall] = [across[1] - across[0], down[1] - down[0]];
  keepDrawn(container, () => {
    const zoom = Math.min(container.clientWidth / wide, HEIGHT / tall);
    const context = canvas(wide * zoom, tall * zoom);
    const side = Math.max(pitch(spots, Math.sqrt((wide * tall) / values.length)) * zoom, 1);
    const leftOut = resolved("var(--plot-dropped)");
    values.forEach((value, spot) => {
      const step = Math.round(Math.min(Math.max((value - low) / (high - low), 0), 1) * STEPS);
      context.fillStyle = value === null || (isRatio && !spots.kept[spot]) ? leftOut : colours[step];
      const [x, y] = [(spots.x[spot] - across[0]) * zoom, (spots.y[spot] - down[0]) * zoom];
      context.fillRect(Math.round(x - side / 2), Math.round(y - side / 2), Math.ceil(side), Math.ceil(side));
    });
    Object.assign(context.canvas, {
      role: "img",
      ariaLabel: `The slide, coloured by ${mapped.selectedOptions[0].text}`,
    });
    container.replaceChildren(
      context.canvas,
      rampLegend(colours, formatNumber(low, 2), formatNumber(high, 2), "log2"),
    );
  });
}

/** The usual step from one spot to the next, unless that is more than `most`. */
function pitch({ x, y }, most) {
  const steps = Float64Array.from(x.slice(1), (at, i) => Math.hypot(at - x[i], y[i + 1] - y[i])).sort();
  return Math.min(steps[steps.length >> 1] || most, most);
}

/** What nine spots in ten lie within; for ratios, as far on either side of 0. */
function usualRange(values, isRatio) {
  const sorted = Float64Array.from(values.filter((value) => value !== null)).sort();
  const [low = 0, high = 1] = [0.05, 0.95].map((share) => sorted[Math.floor(share * sorted.length)]);
  const reach = Math.max(-low, high, 0.5);
  return isRatio ? [-reach, reach] : [low, Math.max(high, low + 0.5)];
}

function ramp({ low, middle, high }) {
  return Array.from({ length: STEPS + 1 }, (_, step) => {
    const share = (2 * step) / STEPS - 1;
    const end = share < 0 ? low : high;
    return `rgb(${middle.map((channel, i) => Math.round(channel + Math.abs(share) * (end[i] - channel)))})`;
  });
}

// A small table of values as colours, such as correlations between arrays. Genomes belong in the viewer.

import { canvas, formatNumber, keepDrawn, pointIn, resolved, shape, shortened } from "./dom.js";
import { rampLegend } from "./legend.js";
import { extent } from "./scales.js";
import { describeOnHover } from "./tooltip.js";

const RISING = ["var(--plot-least)", "var(--plot-middle)", "var(--plot-most)"];
const DIVERGING = ["var(--plot-down)", "var(--plot-zero)", "var(--plot-up)"];

const LETTER = 6.3;
const LINE = 12; // the least room for a name, in pixels

/**
 * @param {HTMLElement} container
 * @param {object} options
 * @param {string} options.label
 * @param {(number | null)[][]} options.values row by row
 * @param {string[]} [options.rows] names, written where there is room
 * @param {string[]} [options.columns]
 * @param {[number, number]} [options.domain] by default the values' own, about zero if they have both signs
 * @param {string[]} [options.colours] evenly spaced over the domain
 * @param {string} [options.title] of the legend
 * @param {number} [options.height] the most that the cells take; they are square, unless `stretch` is set
 * @param {boolean} [options.stretch]
 * @param {(row: number, column: number) => string[]} [options.describe] the tooltip
 * @param {(row: number, column: number) => void} [options.onClick]
 */
export function heatmap(container, options) {
  const { label, values, rows = [], columns = [], title = "", height = 360, onClick } = options;
  const [least, most] = extent(values.flat());
  const reach = Math.max(-least, most);
  const [low, high] = options.domain ?? (least < 0 && most > 0 ? [-reach, reach] : [least, most]);
  const colours = options.colours ?? (low < 0 && high > 0 ? DIVERGING : RISING);
  const [down, across] = [values.length, values[0].length];
  const describe =
    options.describe ??
    ((r, c) => [formatNumber(values[r][c]) || "no value", rows[r], columns[c]].filter(Boolean));

  keepDrawn(container, () => {
    const room = (names, step) =>
      step >= LINE && names.length
        ? 8 + LETTER * Math.min(18, Math.max(...names.map((name) => name.length)))
        : 0;
    let tall = Math.min(height / down, 36);
    const left = room(rows, options.stretch ? tall : Math.min(tall, (container.clientWidth - 120) / across));
    let wide = (container.clientWidth - left) / across;
    if (!options.stretch) wide = tall = Math.min(wide, tall);
    const size = { width: left + wide * across, height: tall * down + room(columns, wide) };

    const svg = shape("svg", { ...size, class: "plot-axes", role: "img", "aria-label": label });
    const name = (text, transform) =>
      shape("text", { transform, dy: "0.32em", "text-anchor": "end" }, shortened(text, 18));
    if (left) svg.append(...rows.map((text, r) => name(text, `translate(${left - 6},${(r + 0.5) * tall})`)));
    if (room(columns, wide)) {
      svg.append(
        ...columns.map((text, c) =>
          name(text, `translate(${left + (c + 0.5) * wide},${tall * down + 6}) rotate(-90)`),
        ),
      );
    }
    const context = canvas(size.width, size.height);
    context.imageSmoothingEnabled = false;
    context.drawImage(pixels(values, low, high, colours), left, 0, wide * across, tall * down);
    container.replaceChildren(
      svg,
      context.canvas,
      rampLegend(colours, formatNumber(low), formatNumber(high), title),
    );

    const cellAt = (x, y) => {
      const [r, c] = [Math.floor(y / tall), Math.floor((x - left) / wide)];
      return r >= 0 && r < down && c >= 0 && c < across ? [r, c] : null;
    };
    describeOnHover(svg, (x, y) => cellAt(x, y) && describe(...cellAt(x, y)));
    svg.classList.toggle("clickable", Boolean(onClick));
    svg.addEventListener("click", (event) => {
      const cell = cellAt(...pointIn(event, svg));
      if (cell) onClick?.(...cell);
    });
  });
}

/** A picture with a pixel for each cell. */
function pixels(values, low, high, colours) {
  const ramp = new OffscreenCanvas(257, 1).getContext("2d", { willReadFrequently: true });
  const gradient = ramp.createLinearGradient(0, 0, 256, 0);
  for (const [i, colour] of colours.entries())
    gradient.addColorStop(i / (colours.length - 1), resolved(colour));
  ramp.fillStyle = gradient;
  ramp.fillRect(0, 0, 256, 1);
  ramp.fillStyle = resolved("var(--plot-dropped)");
  ramp.fillRect(256, 0, 1, 1);
  const table = new Uint32Array(ramp.getImageData(0, 0, 257, 1).data.buffer);

  const step = (value) => Math.round(255 * Math.max(0, Math.min(1, (value - low) / (high - low))));
  const cells = Uint32Array.from(values.flat(), (value) => table[Number.isFinite(value) ? step(value) : 256]);
  const picture = new OffscreenCanvas(values[0].length, values.length);
  picture
    .getContext("2d")
    .putImageData(new ImageData(new Uint8ClampedArray(cells.buffer), picture.width), 0, 0);
  return picture;
}

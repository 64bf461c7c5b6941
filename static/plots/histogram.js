// A histogram, with thresholds. It takes an analysis.selection.histogram.Histogram as it is.

import { frame } from "./axes.js";
import { formatNumber, keepDrawn, shape } from "./dom.js";
import { describeOnHover } from "./tooltip.js";

/**
 * @param {HTMLElement} container
 * @param {object} options
 * @param {string} options.label the title of the x axis
 * @param {number[]} options.edges one more than counts
 * @param {number[]} options.counts
 * @param {boolean} [options.log_axis]
 * @param {number[]} [options.thresholds]
 * @param {(value: number) => boolean} [options.kept] bars whose middle fails this are greyed
 * @param {string} [options.unit] what is counted, such as "genes"
 * @param {number} [options.height]
 */
export function histogram(container, options) {
  const { label, edges, counts, log_axis: log, thresholds = [], kept, unit = "", height = 180 } = options;
  const span = (from, to) => `${formatNumber(edges[from])} to ${formatNumber(edges[to])}`;
  const guides = thresholds.map((value) => ({ value, text: formatNumber(value) }));
  const marked = guides.map(({ text }) => `, threshold at ${text}`).join("");

  keepDrawn(container, () => {
    const { svg, marks, x, y, bottom } = frame(container, {
      label: `Histogram of ${label}, from ${span(0, counts.length)}${marked}`,
      x: { domain: [edges[0], edges.at(-1)], title: label, log, guides },
      y: { domain: [0, Math.max(1, ...counts)], whole: true },
      height,
    });
    counts.forEach((count, i) => {
      if (!count) return;
      const [from, to, tall] = [x(edges[i]), x(edges[i + 1]), Math.max(1, bottom - y(count))];
      const dropped = kept && !kept(x.invert((from + to) / 2));
      const bar = { x: from, y: bottom - tall, width: Math.max(0.5, to - from - 1), height: tall };
      marks.append(shape("rect", { ...bar, class: dropped ? "plot-bar dropped" : "plot-bar" }));
    });
    describeOnHover(svg, (pixel) => {
      const i = edges.findIndex((edge) => x(edge) > pixel) - 1;
      return i >= 0 ? [`${formatNumber(counts[i])} ${unit}`, span(i, i + 1)] : null;
    });
  });
}

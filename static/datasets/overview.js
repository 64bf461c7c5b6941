// The dataset page's plots, from an analysis.summary.Summary.

import { pageData } from "../plots/dom.js";
import { heatmap } from "../plots/heatmap.js";
import { histogram } from "../plots/histogram.js";
import { lines } from "../plots/lines.js";
import { table } from "../plots/table.js";

const { values, arrays, correlations, gene_missing: geneGaps } = pageData("summary");
const names = arrays.map(({ name }) => name);
const few = arrays.length <= 200;
const byArray = arrays.length <= 24 ? { names } : { title: "Array, in order", whole: true };
const along = { x: names.map((_, i) => (byArray.names ? i : i + 1)), labels: names };
const title = values.label[0].toUpperCase() + values.label.slice(1);

/** The page has only the plots that suit the data. */
function draw(id, plot, options) {
  const container = document.getElementById(id);
  if (container) plot(container, options());
}

/** On a log axis, a quartile of zero or less has no place; the bar then starts at the axis's foot. */
function quartile(which) {
  const placed = (value) => (values.log_axis ? Math.max(value, values.edges[0]) : value);
  return arrays.map(({ quartiles }) => (quartiles ? placed(quartiles[which]) : null));
}

/** Each array's row of r, less its own. */
const withOthers = () => correlations.r.map((row, i) => row.filter((r, j) => j !== i && r !== null));
const correlated = () => correlations.arrays.map((position) => names[position]);

draw("plot-values", histogram, () => ({ ...values, label: title, unit: "values", height: 230 }));

draw("plot-arrays", lines, () => ({
  label: "The quartiles of each array",
  x: byArray,
  y: { title, log: values.log_axis },
  series: [{ ...along, y: quartile(2), low: quartile(1), high: quartile(3), bars: few, line: !few }],
  height: 230,
}));

draw("plot-correlations", heatmap, () => {
  const others = withOthers()
    .flat()
    .sort((a, b) => a - b);
  const [least, most] = [others[0] ?? 0, others.at(-1) ?? 1];
  return {
    label: "Correlations between arrays",
    values: correlations.r,
    rows: correlated(),
    columns: correlated(),
    domain: least < 0 ? [-1, 1] : least < most ? [least, most] : [0, 1],
    title: "r",
    height: 340,
  };
});

draw("table-correlations", table, () => {
  const named = correlated();
  const rows = withOthers().map((others, i) => {
    const r = Math.max(...others);
    return {
      name: named[i],
      r,
      closest: named[correlations.r[i].findIndex((own, j) => j !== i && own === r)],
    };
  });
  return {
    label: "Each array's closest other",
    rows: rows.sort((a, b) => a.r - b.r || 0),
    columns: [
      { title: "Array", value: ({ name }) => name },
      { title: "Closest", value: ({ closest }) => closest ?? "none" },
      {
        title: "r",
        value: ({ r }) => r,
        render: ({ r }) => (Number.isFinite(r) ? r.toFixed(3) : ""),
        numeric: true,
      },
    ],
    pageSize: 8,
  };
});

draw("plot-gene-gaps", histogram, () => ({
  ...geneGaps,
  label: "Missing in a gene (%)",
  unit: "genes",
  height: 170,
}));

draw("plot-array-gaps", lines, () => ({
  label: "Missing cells in each array",
  x: byArray,
  y: { title: "Missing (%)" },
  series: [{ ...along, y: arrays.map(({ missing }) => 100 * missing), line: !few }],
  height: 200,
}));

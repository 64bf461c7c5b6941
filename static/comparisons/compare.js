// A comparison's page: thresholds make the list, which the plots, the table and the heatmap all show.

import { counted, formatNumber, seriesColour } from "../plots/dom.js";
import { lines } from "../plots/lines.js";
import { extent, scale } from "../plots/scales.js";
import { scatter } from "../plots/scatter.js";
import { warnOfImbalance } from "./balance.js";
import {
  announce,
  attempt,
  dropThresholds,
  loadFindings,
  offerActions,
  part,
  watchThresholds,
  withValues,
} from "./findings.js";
import { hitViews, meanOf, nameColumns, nameGene, numberColumn } from "./hits.js";

const SPOTS = 160; // along each side of a plot
const KINDS = [
  { name: "not a hit", colour: "var(--plot-dropped)" },
  { name: "down", colour: "var(--plot-down)" },
  { name: "up", colour: "var(--plot-up)" },
];

attempt(async () => {
  const found = await loadFindings();
  const { log2_fold_change: change, p, q } = found.columns;
  const replicated = !Number.isNaN(p[0]);
  const bestFirst = found.genes.toSorted((a, b) => p[a] - p[b] || Math.abs(change[b]) - Math.abs(change[a]));
  const surprise = p.map((value) => -Math.log10(Math.max(value, 1e-300)));
  const title = `${found.groups.slice(1).join(", ")} against ${found.groups[0]}`;
  let [thresholds, boxed, hits, picked, plots] = [{}, null, [], undefined, []];

  const showGene = withValues(([gene], [values]) => drawGene(found, gene, values));
  const views = hitViews(found, {
    columns: columnsOf(found, replicated),
    pictureOrder: (a, b) => Math.sign(change[b]) - Math.sign(change[a]),
    onPick: pick,
  });

  function pick(gene) {
    picked = gene;
    for (const plot of plots) plot.highlight([gene]);
    views.pick(gene);
    showGene([gene]);
  }

  function update(given = thresholds, inBox = null) {
    [thresholds, boxed] = [given, inBox];
    const passes = passing(found.columns, thresholds);
    hits = bestFirst.filter((gene) => passes(gene) && (!boxed || boxed.has(gene)));
    const kinds = new Uint8Array(change.length);
    for (const gene of hits) kinds[gene] = change[gene] > 0 ? 2 : 1;
    const up = hits.filter((gene) => kinds[gene] === 2).length;
    const split = `${formatNumber(up)} up, ${formatNumber(hits.length - up)} down`;
    announce(`${counted(hits.length, "gene")} of ${formatNumber(change.length)}: ${split}`, hits.length > 0);
    part("unbox").hidden = !boxed;
    drawPlots(kinds);
    views.show(hits);
    pick(hits.includes(picked) ? picked : (hits[0] ?? picked ?? bestFirst[0]));
  }

  function drawPlots(kinds) {
    const guides =
      thresholds.fold > 1 ? [-1, 1].map((side) => ({ value: side * Math.log2(thresholds.fold) })) : [];
    const folds = { title: "log2 fold change", guides };
    const last = thresholds.q && bestFirst.findLast((gene) => q[gene] < thresholds.q);
    const line = Number.isInteger(last) ? [{ value: surprise[last], text: `q < ${thresholds.q}` }] : [];
    const shared = {
      groups: KINDS,
      describe: (gene) => [
        found.label(gene),
        `Fold change ${formatNumber(foldOf(change[gene]))}`,
        replicated ? `q ${formatNumber(q[gene])}` : "",
      ],
      onClick: pick,
      onSelect: (genes) => update(thresholds, genes.length ? new Set(genes) : null),
      height: 290,
    };
    const height = replicated
      ? { ys: surprise, y: { title: "−log10 p", guides: line } }
      : { ys: found.columns.difference, y: { title: "Difference" } };
    plots = [
      scatter(part("volcano"), {
        ...shared,
        ...height,
        label: part("volcano-title").textContent,
        xs: change,
        groupOf: thinned(change, height.ys, kinds),
        x: folds,
      }),
      scatter(part("ma"), {
        ...shared,
        label: "MA plot",
        xs: found.columns.mean_log2,
        ys: change,
        groupOf: thinned(found.columns.mean_log2, change, kinds),
        x: { title: "Mean log2 value" },
        y: folds,
      }),
    ];
  }

  part("title").textContent = title;
  if (!found.columns.baseline_present) dropThresholds("present");
  if (!replicated) {
    dropThresholds("q");
    part("thresholds").elements.fold.value = 2;
    part("volcano-title").textContent = "Difference and fold change";
  }
  warnOfImbalance(found);
  part("unbox").addEventListener("click", () => update());
  offerActions(found, () => {
    const name = `${title}${thresholds.direction ? `, ${thresholds.direction}` : ""}`;
    return {
      genes: hits,
      name,
      note: [name, ...inWords(thresholds), ...(boxed ? ["in a box on the plot"] : [])].join(", "),
    };
  });
  watchThresholds(update);
});

/** Each point's kind, or -1 where enough of that kind lie on the spot already: painting is what takes time. */
function thinned(xs, ys, kinds) {
  const [across, up] = [xs, ys].map((values) => scale(extent(values), [0, SPOTS - 1]));
  const stacked = new Uint32Array(SPOTS * SPOTS * KINDS.length);
  const painted = Int8Array.from(kinds);
  for (let gene = 0; gene < kinds.length; gene++) {
    const spot = (across(xs[gene]) | 0) * SPOTS + (up(ys[gene]) | 0);
    if (stacked[spot * KINDS.length + kinds[gene]]++ > 1) painted[gene] = -1;
  }
  return (gene) => painted[gene];
}

/** As dChip writes it: E/B, or −B/E where the gene falls. @param {number} change in log2 */
const foldOf = (change) => (change < 0 ? -1 : 1) * 2 ** Math.abs(change);

/** An empty threshold lets every gene pass. @returns {(gene: number) => boolean} */
function passing(columns, { direction, fold, difference, present, q }) {
  const { log2_fold_change: change, baseline_present: before, experiment_present: after } = columns;
  const side = { up: 1, down: -1 }[direction];
  const size = side ? (value) => side * value : Math.abs;
  // Less a hair, so that a gene that has exactly doubled passes 2 however its logs were rounded.
  const [leastChange, leastDifference] = [Math.log2(Math.max(fold, 1)) - 1e-9, difference - 1e-9];
  const [mostQ, leastPresent] = [Number(q), Number(present)];
  return (gene) =>
    size(change[gene]) >= leastChange &&
    (!side || change[gene] !== 0) &&
    (!difference || size(columns.difference[gene]) >= leastDifference) &&
    (!present || Math.max(before[gene], after[gene]) >= leastPresent) &&
    (!q || columns.q[gene] < mostQ);
}

function inWords({ fold, difference, present, q }) {
  return [
    q && `q < ${q}`,
    fold && `fold change ≥ ${fold}`,
    difference && `difference ≥ ${difference}`,
    present && `present in ${present}% of a group`,
  ].filter(Boolean);
}

function columnsOf(found, replicated) {
  const { log2_fold_change: change, group, F } = found.columns;
  const help = "Experiment over baseline, or minus baseline over experiment";
  const tests = [
    numberColumn(found, F ? "F" : "t", F ? "F" : "t"),
    numberColumn(found, "p", "p", false),
    numberColumn(found, "q", "q", false),
  ];
  return [
    ...nameColumns(found),
    ...(group ? [{ title: "Farthest group", value: (gene) => group[gene] }] : []),
    { title: "Fold change", value: (gene) => foldOf(change[gene]), numeric: true, descending: true, help },
    numberColumn(found, "Difference", "difference"),
    ...(replicated ? tests : []),
  ];
}

/** Each array as a point, spread sideways in its group, and a bar at the group's mean. */
function drawGene(found, gene, values) {
  nameGene(found, gene);
  const series = found.groups.flatMap((_, group) => {
    const inGroup = (list) => list.filter((_, array) => found.groupOf[array] === group);
    const [y, colour] = [inGroup(values), seriesColour(group)];
    const x = y.map((_, i) => group + 0.5 * ((i + 0.5) / y.length - 0.5));
    return [
      { x, y, colour, line: false, labels: inGroup(found.arrays) },
      { x: [group - 0.33, group + 0.33], y: [meanOf(y), meanOf(y)], colour, labels: ["Mean", "Mean"] },
    ];
  });
  const label = `${found.label(gene)} in each group`;
  lines(part("gene"), { label, series, x: { names: found.groups }, y: { title: "log2 value" }, height: 290 });
}

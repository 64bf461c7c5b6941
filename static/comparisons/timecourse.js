// A time course's page: the genes that pass a test, grouped by shape, and each gene's curves over its points.

import { counted, element, formatNumber, seriesColour } from "../plots/dom.js";
import { lines } from "../plots/lines.js";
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

const TESTS = { interaction: "Course differs by group", time: "Changes over time", group: "Groups differ" };
const MOST_SHAPES = 24;
const MOST_FAINT = 12; // curves behind a shape's mean

attempt(async () => {
  const found = await loadFindings();
  const { columns } = found;
  const grouped = found.groups.length > 1;
  let [test, note, passing, shape, picked] = ["", "", [], null, undefined];

  const showGene = withValues(([gene], [values]) => drawGene(found, gene, values));
  const views = hitViews(found, {
    columns: [
      ...nameColumns(found),
      { title: "Shape", value: (gene) => columns.shape[gene] },
      numberColumn(found, "log2 range", "log2_range"),
      ...(grouped
        ? Object.keys(TESTS).map((name) => numberColumn(found, `q, ${name}`, `q_${name}`, false))
        : [
            numberColumn(found, "F", "F"),
            numberColumn(found, "p", "p", false),
            numberColumn(found, "q", "q", false),
          ]),
    ],
    pictureOrder: (a, b) => columns.shape[a].localeCompare(columns.shape[b]),
    onPick: pick,
  });
  const hits = () => (shape ? passing.filter((gene) => columns.shape[gene] === shape) : passing);

  function pick(gene) {
    picked = gene;
    views.pick(gene);
    showGene([gene]);
  }

  function choose(chosen) {
    shape = chosen;
    const genes = hits();
    for (const button of part("shapes").querySelectorAll("button"))
      button.ariaPressed = button.value === shape;
    announce(
      `${counted(genes.length, "gene")} of ${formatNumber(found.ids.length)}${shape ? `: ${shape}` : ""}`,
      genes.length > 0,
    );
    views.show(genes);
    pick(genes.includes(picked) ? picked : (genes[0] ?? picked ?? 0));
  }

  function update({ test: name = "time", q, fold }) {
    const [ps, qs] = ["p", "q"].map((key) => columns[grouped ? `${key}_${name}` : key]);
    const [mostQ, leastRange] = [q ? Number(q) : Infinity, Math.log2(Math.max(fold, 1))];
    passing = found.genes.filter((gene) => qs[gene] < mostQ && columns.log2_range[gene] >= leastRange);
    passing.sort((a, b) => ps[a] - ps[b]);
    test = TESTS[name];
    note = [q && `q < ${q}`, fold && `fold change ≥ ${fold}`].filter(Boolean).join(", ");
    part("title").textContent = test;
    const shapes = [...Map.groupBy(passing, (gene) => columns.shape[gene])].sort(
      (a, b) => b[1].length - a[1].length,
    );
    part("shapes").replaceChildren();
    for (const [named, genes] of shapes.slice(0, MOST_SHAPES)) {
      addShape(found, named, genes, () => choose(shape === named ? null : named));
    }
    part("rarer").textContent =
      shapes.length > MOST_SHAPES
        ? `The table also has ${counted(shapes.length - MOST_SHAPES, "rarer shape")}.`
        : "";
    choose(null);
  }

  if (grouped) part("shapes-of").textContent = `Shapes in ${found.groups.join(" / ")}`;
  else dropThresholds("test");
  offerActions(found, () => {
    const name = shape ? `${test}: ${shape}` : test;
    return { genes: hits(), name, note: `${name}, ${note}` };
  });
  watchThresholds(update);
});

/** A gene's fitted values in each group, at the times of `found.curves`; null far from its own values. */
function curvesOf({ curves, columns }, gene) {
  const coefficients = curves[0].terms[0].map((_, term) => columns[`term${term}`][gene]);
  return curves.map(({ times, terms }, group) => {
    const measured = (time) =>
      time >= columns[`first${group}`][gene] && time <= columns[`last${group}`][gene];
    const fitted = (row) => row.reduce((sum, x, term) => sum + x * coefficients[term], 0);
    const near = (value) => value >= columns.lowest[gene] && value <= columns.highest[gene];
    return terms.map(fitted).map((value, at) => (measured(times[at]) && near(value) ? value : null));
  });
}

function addShape(found, name, genes, onclick) {
  const plot = element("div");
  const button = element(
    "button",
    { type: "button", className: "quiet", value: name, onclick },
    name,
    element("small", {}, formatNumber(genes.length)),
  );
  part("shapes").append(element("li", {}, button, plot));
  plot.addEventListener("click", onclick);
  const some = genes.slice(0, 200).map((gene) => curvesOf(found, gene));
  const whole = some.filter((curves) => !curves.flat().includes(null));
  const courses = (whole.length ? whole : some).map((curves) => {
    const level = meanOf(curves.flat());
    return curves.map((curve) => curve.map((value) => (value === null ? null : value - level)));
  });
  const series = found.curves.flatMap(({ times: x }, group) => {
    const colour = seriesColour(group);
    const faint = courses
      .slice(0, MOST_FAINT)
      .map((curves) => ({ x, y: curves[group], colour, faint: true }));
    return [...faint, { x, y: x.map((_, at) => meanOf(courses.map((curves) => curves[group][at]))), colour }];
  });
  lines(plot, { label: `Fitted curves of the shape ${name}`, series, height: 105 });
}

function drawGene(found, gene, values) {
  nameGene(found, gene);
  const series = curvesOf(found, gene).flatMap((y, group) => {
    const inGroup = (list) => list.filter((_, array) => found.groupOf[array] === group);
    const alike = { name: found.groups[group], colour: seriesColour(group) };
    return [
      { ...alike, x: found.curves[group].times, y },
      { ...alike, x: inGroup(found.times), y: inGroup(values), line: false, labels: inGroup(found.arrays) },
    ];
  });
  const label = `${found.label(gene)} over time, with its fitted curves`;
  lines(part("gene"), {
    label,
    series,
    x: { title: found.time_title },
    y: { title: "log2 value" },
    height: 290,
  });
}

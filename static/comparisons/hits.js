// The table and the heatmap of the genes that pass the thresholds.

import { element, formatNumber, seriesColour, shortened } from "../plots/dom.js";
import { heatmap } from "../plots/heatmap.js";
import { table } from "../plots/table.js";
import { part, withValues } from "./findings.js";

const MOST_PICTURED = 300;
const NAME_GAP = 6; // pixels between a gene's name and its row

/** @param {object} found @param {string} title @param {string} name one of its columns */
export const numberColumn = (found, title, name, descending = true) => ({
  title,
  value: (gene) => found.columns[name][gene],
  numeric: true,
  descending,
});

/** The columns that say which gene a row is. */
export function nameColumns({ ids, label, symbols, descriptions }) {
  const described = (gene) =>
    element("span", { title: descriptions[gene] }, shortened(descriptions[gene], 36));
  return [
    { title: "Gene", value: label },
    symbols && { title: "Id", value: (gene) => ids[gene] },
    descriptions && { title: "Description", value: (gene) => descriptions[gene], render: described },
  ].filter(Boolean);
}

/**
 * @param {object} found
 * @param {object} options
 * @param {import("../plots/table.js").Column<number>[]} options.columns
 * @param {(a: number, b: number) => number} options.pictureOrder
 * @param {(gene: number) => void} options.onPick
 */
export function hitViews(found, { columns, pictureOrder, onPick }) {
  const empty = "No gene passes. Loosen the thresholds.";
  const listing = table(part("table"), {
    label: "Hits",
    columns,
    rows: [],
    search: "Find a hit",
    pageSize: 15,
    empty,
    onPick,
  });
  let [hits, picked, picture] = [[], undefined, undefined];
  const fetchPicture = withValues((genes, values) => {
    picture = { genes, values: values.map(centered) };
    drawPicture();
  });

  function drawPicture() {
    const genes = picture?.genes ?? [];
    part("heatmap").hidden = !genes.length;
    part("bands").replaceChildren();
    part("pictured").textContent =
      hits.length > genes.length ? `The best ${genes.length}; cluster to see all.` : "";
    if (!genes.length) return;
    const { values } = picture;
    const sizes = Float32Array.from(values.flat(), (value) => Math.abs(value)).sort();
    const contrast = Number(sizes[Math.floor(0.98 * (sizes.length - 1))].toPrecision(2)) || 1;
    const inGroup = (column) =>
      [found.arrays[column], found.groups[found.groupOf[column]]].filter(Boolean).join(" · ");
    heatmap(part("heatmap"), {
      label: "Heatmap of the hits",
      values,
      rows: genes.map((gene) => `${gene === picked ? "▸ " : ""}${found.label(gene)}`),
      columns: found.times?.map((time) => formatNumber(time)) ?? found.arrays,
      domain: [-contrast, contrast],
      title: "log2, relative to each gene's mean",
      height: 420,
      stretch: true,
      describe: (row, column) => [
        found.label(genes[row]),
        inGroup(column),
        formatNumber(values[row][column]),
      ],
      onClick: (row) => onPick(genes[row]),
    });
    if (found.groups.length > 1) nameGroups(found);
  }

  return {
    /** @param {number[]} genes best first */
    show(genes) {
      hits = genes;
      listing.setRows(genes);
      fetchPicture(genes.slice(0, MOST_PICTURED).sort(pictureOrder));
    },
    /** @param {number} gene */
    pick(gene) {
      picked = gene;
      if (hits.includes(gene)) listing.pick(gene);
      if (picture) drawPicture();
    },
    setColumns: listing.setColumns,
  };
}

/** A band over each group's columns, which start where the genes' names end. */
function nameGroups({ groups, sizes }) {
  const bands = groups.map((name, group) => {
    const band = element("small", { title: name }, `${name} (${sizes[group]})`);
    Object.assign(band.style, { flexGrow: sizes[group], borderColor: seriesColour(group) });
    return band;
  });
  const geneName = part("heatmap").querySelector("svg text:not([transform*=rotate])");
  part("bands").style.paddingLeft = `${geneName ? geneName.getCTM().e + NAME_GAP : 0}px`;
  part("bands").replaceChildren(...bands);
}

/** @param {(number | null)[]} row */
export function meanOf(row) {
  const good = row.filter((value) => value !== null);
  return good.reduce((sum, value) => sum + value, 0) / good.length;
}

function centered(row) {
  const mean = meanOf(row);
  return row.map((value) => (value === null ? null : value - mean));
}

/** Heads the plot of one gene. */
export function nameGene({ ids, label, descriptions }, gene) {
  part("gene-name").textContent = label(gene);
  part("gene-about").textContent = descriptions?.[gene] ?? (label(gene) === ids[gene] ? "" : ids[gene]);
}

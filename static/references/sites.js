// Where a word lies: a line for each gene's upstream sequence, with a mark at each site.

import { frame } from "../plots/axes.js";
import { formatNumber, keepDrawn, shape, shortened } from "../plots/dom.js";
import { describeOnHover } from "../plots/tooltip.js";
import { findings } from "./findings.js";

const LEAST_NAMED = 12; // pixels a row
const TALLEST = 280;

/**
 * @param {HTMLElement} container
 * @param {{consensus: string, sites: [number, number, number][]}} word a site is a gene, a place and a strand
 */
export function siteMap(container, { consensus, sites }) {
  const byGene = new Map();
  for (const [gene, place, reverse] of sites) {
    if (!byGene.has(gene)) byGene.set(gene, []);
    byGene.get(gene).push({ place, reverse });
  }
  // By the nearest site, so that a preferred distance shows as a steep stretch.
  const rows = [...byGene].sort(([, a], [, b]) => b.at(-1).place - a.at(-1).place);
  const longest = findings.lengths.reduce((most, length) => Math.max(most, length));
  const row = Math.min(14, TALLEST / rows.length);
  const named = row >= LEAST_NAMED;

  keepDrawn(container, () => {
    const { x, y, svg, marks } = frame(container, {
      label: `The sites of ${consensus} before ${rows.length} genes. They are listed in sites.tsv.`,
      height: rows.length * row + 50,
      x: { domain: [-longest, 0], title: "Bases before the gene", whole: true },
      y: {
        domain: [rows.length - 0.5, -0.5],
        title: named ? "" : "Genes, by their nearest site",
        ticks: named ? rows.map(([gene], i) => [i, shortened(findings.symbols[gene], 14)]) : [],
      },
    });
    const [wide, tall] = [Math.max(x(consensus.length) - x(0), 3), Math.max(row * 0.7, 2)];
    for (const [strand, name] of ["forward", "reverse"].entries()) {
      const boxes = rows.flatMap(([, own], i) =>
        own
          .filter(({ reverse }) => reverse === strand)
          .map(({ place }) => `M${x(place)},${y(i) - tall / 2}h${wide}v${tall}h${-wide}z`),
      );
      marks.append(shape("path", { class: `site ${name}`, d: boxes.join("") }));
    }
    describeOnHover(svg, (_, pixel) => {
      const [gene, own] = rows[Math.round(y.invert(pixel))] ?? [];
      const place = ({ place, reverse }) => `${formatNumber(place)}${reverse ? ", other strand" : ""}`;
      return own && [findings.symbols[gene], ...own.slice(0, 12).map(place)];
    });
  });
}

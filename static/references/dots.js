// The dot plot: a row a term, its dot placed by q, sized by hits and shaded by how enriched it is.

import { frame } from "../plots/axes.js";
import { formatNumber, keepDrawn, shape, shortened } from "../plots/dom.js";
import { describeOnHover } from "../plots/tooltip.js";
import { chance, SIGNIFICANT } from "./findings.js";

const ROW = 24; // pixels
const LETTER = 6.2;
const [SMALLEST, LARGEST] = [2.5, 10]; // a dot's radius

/** @param {HTMLElement} container @param {any[]} terms @param {any} picked @param {(term: any) => void} onPick */
export function dotPlot(container, terms, picked, onPick) {
  const strength = ({ q }) => -Math.log10(Math.max(q, 1e-300));
  const most = (value) => Math.max(...terms.map(value));
  const [hits, fold] = [most((term) => term.hits), most((term) => term.fold_enrichment)];
  const threshold = -Math.log10(SIGNIFICANT);

  keepDrawn(container, () => {
    const letters = Math.floor((container.clientWidth * 0.48) / LETTER);
    const { x, y, svg, marks, left } = frame(container, {
      label: `Dot plot of the ${terms.length} most enriched terms. The table below has their numbers.`,
      height: terms.length * ROW + 64,
      x: {
        domain: [0, Math.max(most(strength), 2 * threshold) * 1.08],
        title: "−log₁₀ q",
        guides: [{ value: threshold, text: `q = ${SIGNIFICANT}` }],
      },
      y: {
        domain: [terms.length - 0.5, -0.5],
        ticks: terms.map(({ name }, i) => [i, shortened(name, letters)]),
      },
    });
    for (const [i, term] of terms.entries()) {
      const dot = shape("circle", {
        class: term === picked ? "dot picked" : "dot",
        cx: Math.max(x(strength(term)), left),
        cy: y(i),
        r: SMALLEST + (LARGEST - SMALLEST) * Math.sqrt(term.hits / hits),
      });
      const depth = Math.log1p(term.fold_enrichment) / Math.log1p(fold);
      dot.style.fill = `color-mix(in oklab, var(--plot-most) ${100 * depth ** 2}%, var(--plot-middle))`;
      marks.append(dot);
    }
    const at = (pixel) => terms[Math.round(y.invert(pixel))];
    svg.classList.add("clickable");
    svg.addEventListener("click", ({ clientY }) => {
      const term = at(clientY - svg.getBoundingClientRect().top);
      if (term) onPick(term);
    });
    describeOnHover(svg, (_, pixel) => at(pixel) && describe(at(pixel)));
  });
}

const describe = ({ name, hits, term_size: size, fold_enrichment: fold, q }) => [
  name,
  `${formatNumber(hits)} of the term's ${formatNumber(size)} genes`,
  `${formatNumber(fold, 2)} times as many as expected`,
  `q ${chance(q)}`,
];

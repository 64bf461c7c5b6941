// An enrichment's page: the dot plot, the table and the chosen term, which follow one another.

import { element } from "../plots/dom.js";
import { table } from "../plots/table.js";
import { dotPlot } from "./dots.js";
import { chance, facts, findings, outOf, part, SIGNIFICANT, saver, symbols } from "./findings.js";

const PLOTTED = 18;
const PAGES = [
  [/^GO:\d+$/, "https://amigo.geneontology.org/amigo/term/"],
  [/^R-[A-Z]{3}-\d+$/, "https://reactome.org/content/detail/"],
  [/^PF\d+$/, "https://www.ebi.ac.uk/interpro/entry/pfam/"],
  [/^IPR\d+$/, "https://www.ebi.ac.uk/interpro/entry/InterPro/"],
];

const all = findings.terms;
for (const term of all) term.alike = [];
for (const [row, term] of all.entries()) if (term.leader !== row) all[term.leader].alike.push(term);
const terms = findings.significant ? all.filter(({ q }) => q < SIGNIFICANT) : all;
const { fold, source } = part("filters").elements;

const listing = table(part("table"), {
  label: "Terms",
  search: "Find a term or gene",
  rows: [],
  empty: "No term has more of the list's genes than chance would give it.",
  onPick: (term) => {
    pick(term);
    part("term").scrollIntoView({ block: "nearest" });
  },
  columns: [
    { title: "Term", value: (term) => [term.name, ...names(term.alike)].join(" "), render: title },
    { title: "Source", value: (term) => term.source },
    { title: "Hits", value: (term) => term.hits, numeric: true, descending: true },
    {
      title: "Term size",
      value: (term) => term.term_size,
      numeric: true,
      help: "Its genes in the background",
    },
    {
      title: "Fold",
      value: (term) => term.fold_enrichment,
      numeric: true,
      descending: true,
      help: "Hits over those expected",
    },
    { title: "p", value: (term) => term.p, render: (term) => chance(term.p), numeric: true },
    { title: "q", value: (term) => term.q, render: (term) => chance(term.q), numeric: true },
    {
      title: "Genes",
      value: hitsOf,
      render: (term) => element("span", { className: "brief" }, hitsOf(term)),
    },
  ],
});

function names(some) {
  return some.map(({ name }) => name);
}

function hitsOf({ genes }) {
  return genes.map((gene) => findings.symbols[gene]).join(", ");
}

function title({ name, alike }) {
  const more =
    fold.checked && alike.length ? element("span", { className: "badge" }, `+${alike.length} alike`) : "";
  return element("span", {}, `${name} `, more);
}

/** With one source chosen, a term folds only into a term that is on show. */
function shown() {
  const fits = (term) => !source.value || term.source === source.value;
  return terms.filter(
    (term) => fits(term) && !(fold.checked && all[term.leader] !== term && fits(all[term.leader])),
  );
}

function pick(term) {
  const page = PAGES.find(([ids]) => ids.test(term.term))?.[1];
  const id = page ? element("a", { href: page + term.term, rel: "noreferrer" }, term.term) : term.term;
  const others = term.alike.map((other) =>
    element(
      "li",
      {},
      element("button", { type: "button", className: "link", onclick: () => pick(other) }, other.name),
    ),
  );
  part("term").replaceChildren(
    element("h2", {}, term.name),
    facts([
      ["Term", element("span", {}, id, `, ${term.source}`)],
      ["In the list", outOf(term.hits, term.list_size)],
      ["In the background", outOf(term.term_size, term.background_size)],
      ["p, q", `${chance(term.p)}, ${chance(term.q)}`],
    ]),
    symbols(term.genes),
    saver(term.genes, term.name, `Hits of ${term.term}`),
    others.length
      ? element(
          "div",
          {},
          element("h3", {}, "Terms with nearly the same hits"),
          element("ul", { className: "alike" }, ...others),
        )
      : "",
  );
  dotPlot(part("dots"), shown().slice(0, PLOTTED), term, (other) => {
    pick(other);
    listing.pick(other);
  });
}

function refresh() {
  const rows = shown();
  listing.setRows(rows);
  part("picture").hidden = !rows.length;
  if (rows.length) pick(rows[0]);
}

const sources = [...new Set(terms.map((term) => term.source))].sort();
source.append(...sources.map((name) => new Option(name)));
source.closest("label").hidden = sources.length < 2;
part("filters").addEventListener("change", refresh);
refresh();

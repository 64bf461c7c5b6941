// A motif search's page: the motifs, the chosen one's logo and sites, and the search for a typed word.

import { element } from "../plots/dom.js";
import { table } from "../plots/table.js";
import { request } from "../portal/http.js";
import { chance, facts, findings, outOf, part, SIGNIFICANT, saver, symbols, urls } from "./findings.js";
import { logo } from "./logo.js";
import { siteMap } from "./sites.js";

const { motifs, typed } = findings;
const LARGE = { height: 64, column: 24 };
const smallLogo = ({ shares, matrix_consensus: text }) =>
  logo(shares, `Logo of ${text}`, { height: 28, column: Math.min(12, 150 / shares.length) });
const known = {
  title: "Closest known",
  value: (motif) => motif.known_name,
  render: (motif) =>
    element(
      "span",
      {},
      `${motif.known_name} `,
      element("small", {}, `r\u00a0${motif.known_similarity.toFixed(2)}`),
    ),
};

const listing = table(part("table"), {
  label: "Motifs",
  rows: motifs,
  empty: "The list's sequences hold no words.",
  onPick: show,
  columns: [
    {
      title: "Motif",
      value: (motif) => motif.consensus,
      render: (motif) => element("span", {}, element("code", {}, spaced(motif.consensus)), ...caveat(motif)),
    },
    { title: "Logo", render: smallLogo },
    { title: "Genes", value: (motif) => motif.genes, numeric: true, descending: true },
    {
      title: "q",
      value: (motif) => motif.q,
      render: ({ q }) => element("span", { className: q < SIGNIFICANT ? "" : "muted" }, chance(q)),
      numeric: true,
    },
    ...(motifs[0]?.known ? [known] : []),
  ],
});

/** CGGNNNNNCCG as CGG(N5)CCG. @param {string} word */
function spaced(word) {
  return word.replace(/N{4,}/g, (gap) => `(N${gap.length})`);
}

/** The nearest misses are listed too, and their logos look as convincing as any. */
function caveat({ q }) {
  return q >= SIGNIFICANT ? [" ", element("small", { className: "badge" }, "not significant")] : [];
}

function captioned(caption, picture) {
  return element("figure", {}, picture, element("figcaption", {}, element("small", {}, caption)));
}

function show(word) {
  const genes = [...new Set(word.sites.map(([gene]) => gene))];
  const logos = [];
  if (word.shares)
    logos.push(captioned(`Found: ${word.matrix_consensus}`, logo(word.shares, "Its logo", LARGE)));
  if (word.known) {
    const caption = `Closest known: ${word.known_name} (${word.known}), r = ${word.known_similarity.toFixed(2)}`;
    logos.push(captioned(caption, logo(word.known_shares, `Logo of ${word.known_name}`, LARGE)));
  }
  part("motif").replaceChildren(
    element("h2", {}, spaced(word.consensus), ...caveat(word)),
    element("div", { className: "logos", hidden: !logos.length }, ...logos),
    facts([
      ["In the list", outOf(word.genes, word.list_size)],
      ["In the background", outOf(word.background_genes, word.background_size)],
      word.words
        ? ["p, q", `${chance(word.p)}, ${chance(word.q)}`]
        : ["p", `${chance(word.p)}, for this one word`],
      ...(word.words?.length > 1
        ? [["Merged words", element("span", { className: "brief" }, word.words.map(spaced).join(", "))]]
        : []),
    ]),
  );
  part("places").hidden = !genes.length;
  if (!genes.length) return;
  part("genes").replaceChildren(
    symbols(genes),
    saver(genes, `With ${word.consensus}`, `With ${word.consensus} upstream`),
  );
  siteMap(part("sites"), word);
}

part("search").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { word } = event.target.elements;
  let complaint = "";
  try {
    show(await (await request(`${urls.word}?${new URLSearchParams({ word: word.value })}`)).json());
    listing.pick(undefined);
  } catch (error) {
    complaint = `${error.message.replace(/^./, (first) => first.toUpperCase())}.`;
  }
  word.ariaInvalid = Boolean(complaint);
  part("complaint").textContent = complaint;
});

if (!typed.length) listing.pick(motifs[0]);
if (typed[0] ?? motifs[0]) show(typed[0] ?? motifs[0]);

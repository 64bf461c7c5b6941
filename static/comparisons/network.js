// A network's page: the edges above a confidence, as a graph and a table.

import { counted, formatNumber } from "../plots/dom.js";
import { table } from "../plots/table.js";
import { announce, attempt, loadFindings, offerActions, part, watchThresholds } from "./findings.js";
import { graph } from "./graph.js";

const MOST_DRAWN = 500;
const FIRST_VIEW = [10, 150]; // the fewest and most edges that the page opens with

attempt(async () => {
  const found = await loadFindings(false);
  const edges = found.edges.map(([from, to, score, effect]) => ({ from, to, score, effect }));
  const members = Map.groupBy(found.genes, (gene) => found.groupOf[gene]);
  const name = (node) => (found.modular ? found.nodes[node] : found.label(node));
  let [least, above, picked, dim] = [0, [], null, () => {}];

  const listing = table(part("table"), {
    label: "Edges",
    columns: [
      { title: "Regulator", value: ({ from }) => name(from) },
      { title: "Effect", value: ({ effect }) => effect },
      { title: "Target", value: ({ to }) => name(to) },
      {
        title: "Confidence",
        value: ({ score }) => score,
        render: ({ score }) => score.toFixed(2),
        numeric: true,
        descending: true,
      },
    ],
    rows: [],
    search: "Find a node",
    pageSize: 14,
    empty: "No edge is so sure. Lower the confidence.",
    onPick: ({ from }) => pick(from),
  });
  const shown = () => above.filter(({ from, to }) => picked === null || from === picked || to === picked);
  const nodesShown = () => [...new Set(shown().flatMap(({ from, to }) => [from, to]))];

  function pick(node) {
    picked = node;
    dim(node);
    listing.setRows(shown());
    part("unpick").hidden = node === null;
    const genes = found.modular && node !== null ? members.get(node) : [];
    const more = genes.length > 40 ? ` and ${formatNumber(genes.length - 40)} more` : "";
    part("members").textContent = genes.length
      ? `${name(node)}: ${genes.slice(0, 40).map(found.label).join(", ")}${more}`
      : "";
    const among = counted(nodesShown().length, found.modular ? "module" : "gene");
    announce(
      `${counted(shown().length, "edge")} among ${among}${node === null ? "" : `, at ${name(node)}`}`,
      shown().length > 0,
    );
  }

  function update({ confidence }) {
    least = Number(confidence);
    above = edges.filter(({ score }) => score >= least);
    part("confidence").value = least.toFixed(2);
    const all = above.length === edges.length ? "; edges.tsv has all" : "";
    part("pictured").textContent =
      above.length > MOST_DRAWN ? `The best ${MOST_DRAWN} edges are drawn${all}.` : "";
    dim = graph(part("graph"), {
      edges: above.slice(0, MOST_DRAWN),
      name,
      onPick: (node) => pick(node === picked ? null : node),
    });
    pick(null);
  }

  const [few, many] = FIRST_VIEW.map((count) => edges[Math.min(count, edges.length) - 1]?.score ?? 0);
  part("thresholds").elements.confidence.value = Math.max(
    0.05,
    Math.floor(100 * Math.max(many, Math.min(few, 0.5))) / 100,
  );
  part("unpick").addEventListener("click", () => pick(null));
  offerActions(found, () => {
    const title = picked === null ? "Network" : `Network around ${name(picked)}`;
    return {
      genes: nodesShown().flatMap((node) => members.get(node)),
      name: title,
      note: `${title}, confidence ≥ ${least}`,
    };
  });
  watchThresholds(update);
});

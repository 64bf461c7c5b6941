// The arrays along two principal components, coloured by an annotation.

import { counted, element, formatNumber, pageData } from "../plots/dom.js";
import { rampLegend } from "../plots/legend.js";
import { lines } from "../plots/lines.js";
import { scatter } from "../plots/scatter.js";
import { request } from "../portal/http.js";
import { addressOf, fillFromAddress } from "./address.js";

const {
  arrays,
  scores,
  shares,
  leading,
  annotations,
  ramp,
  colour_by: colourBy,
} = pageData("components-data");
const part = (id) => document.getElementById(id);
const form = part("choices");
const { across, up, colour, find } = form.elements;
const titles = shares.map((share, i) => `PC${i + 1} (${formatNumber(100 * share, 2)}%)`);
const marked = new Set();
let plot;

/** A group for each colour. Categories are named in the plot's legend, and numbers by a ramp under it. */
function colouring(annotation) {
  if (!annotation) return {};
  const { kind, colours, legend } = annotation;
  const groups =
    kind === "numeric"
      ? [...new Set(colours)].map((shade) => ({ colour: shade }))
      : legend.map(([name, shade]) => ({ name, colour: shade }));
  const places = new Map(groups.map((group, i) => [group.colour, i]));
  return { groups, groupOf: (point) => places.get(colours[point]) };
}

function draw() {
  const annotation = annotations.find(({ name }) => name === colour.value);
  const [x, y] = [across.selectedIndex, up.selectedIndex];
  plot = scatter(part("scatter"), {
    label: `The arrays along ${titles[x]} and ${titles[y]}`,
    xs: scores[x],
    ys: scores[y],
    x: { title: titles[x] },
    y: { title: titles[y] },
    height: Math.max(360, innerHeight - 250),
    radius: arrays.length > 400 ? undefined : 5,
    ...colouring(annotation),
    describe: (i) => [arrays[i], ...(annotation ? [`${annotation.name}: ${annotation.values[i]}`] : [])],
    onClick(i) {
      if (!marked.delete(i)) marked.add(i);
      mark();
    },
    onSelect(points) {
      marked.clear();
      for (const i of points) marked.add(i);
      mark();
    },
  });
  const ends = annotation?.kind === "numeric" ? annotation.legend.map(([text]) => text) : null;
  part("ramp").replaceChildren(ends ? rampLegend(ramp, ...ends, annotation.name) : "");
  part("ramp").hidden = !ends;
  part("save").textContent = `Save the ${counted(leading[x].length, "gene")} that lead PC${x + 1}`;
  mark();
}

function mark() {
  const text = find.value.trim().toLowerCase();
  plot.highlight(
    [...arrays.keys()].filter((i) => marked.has(i) || (text && arrays[i].toLowerCase().includes(text))),
  );
}

async function save() {
  const { result, url } = part("save").dataset;
  const name = `Leading PC${across.value}`;
  const json = {
    name,
    note: `The largest loadings of PC${across.value}`,
    result,
    ids: leading[across.selectedIndex],
  };
  try {
    const list = await (await request(url, { json })).json();
    part("saved").replaceChildren("Saved as ", element("a", { href: list.page }, list.name));
  } catch (error) {
    part("saved").textContent = error.message;
  }
}

part("save").addEventListener("click", save);
for (const select of [across, up]) select.append(...titles.map((title, i) => new Option(title, i + 1)));
fillFromAddress(form, { across: 1, up: Math.min(2, shares.length), colour: colourBy, find: "" });
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  history.replaceState(null, "", addressOf(form));
  draw();
});
draw();
lines(part("shares"), {
  label: `Share of the variance: ${titles.join(", ")}`,
  series: [
    { x: shares.map((_, i) => i + 1), y: shares.map((share) => 100 * share), points: true, labels: titles },
  ],
  x: { title: "Component", whole: true, domain: [0.5, shares.length + 0.5] },
  y: { title: "%", domain: [0, 110 * shares[0]] },
  height: 170,
});

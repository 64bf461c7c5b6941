// A result's findings as the pages use them, and what can be done with some of its genes.

import { counted, element, saveFile } from "../plots/dom.js";
import { post, request } from "../portal/http.js";

export const root = document.querySelector(".findings");
const urls = root.dataset;

/** @param {string} name @returns {any} */
export const part = (name) => root.querySelector(`[data-part="${name}"]`);

/** Says in the page what went wrong. @param {() => Promise<unknown>} work */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    Object.assign(part("error"), { hidden: false, textContent: error.message });
    if (!("status" in error)) throw error;
  }
}

/** A gene is its position in `ids`; `columns` has a number or a text for each. */
export async function loadFindings(withNumbers = true) {
  const [found, bytes] = await Promise.all([
    request(urls.findings).then((answer) => answer.json()),
    withNumbers && request(`${urls.findings}/numbers`).then((answer) => answer.arrayBuffer()),
  ]);
  const count = found.ids.length;
  const numbers = found.numbers?.map((name, i) => [name, new Float64Array(bytes, 8 * count * i, count)]);
  // Where missing values make limma's F an approximation, the exact test comes later and takes its place.
  const named = numbers?.map(([name, column]) => [name.replace(/^([pqF])_exact/, "$1"), column]);
  return {
    ...found,
    columns: { ...found.texts, ...Object.fromEntries(named ?? []) },
    genes: found.ids.map((_, gene) => gene),
    groupOf: found.sizes.flatMap((size, group) => Array(size).fill(group)),
    label: (gene) => found.symbols?.[gene] || found.ids[gene],
  };
}

/**
 * A function that fetches genes' values and hands them to `draw`, unless it has been called again since.
 * @param {(genes: number[], values: (number | null)[][]) => void} draw
 */
export function withValues(draw) {
  let latest;
  return (genes) =>
    attempt(async () => {
      latest = genes;
      const values = await post(`${urls.findings}/values`, { genes });
      if (latest === genes) draw(genes, values);
    });
}

/** Runs a method on the same dataset, and goes there. @param {object} job as the API takes it */
export async function run(job) {
  location.assign((await post(urls.jobs, { ...job, dataset: urls.dataset })).page);
}

/**
 * Wires the buttons that save, download and cluster.
 * @param {object} found @param {() => {genes: number[], name: string, note: string}} chosen
 */
export function offerActions(found, chosen) {
  const save = ({ genes, name, note }, reuse = false) =>
    post(urls.lists, { name, note, reuse, result: urls.job, ids: genes.map((gene) => found.ids[gene]) });
  const actions = {
    async save(list) {
      const saved = await save(list);
      const link = element("a", { href: saved.page }, saved.name);
      part("saved").replaceChildren(`Saved ${counted(saved.size, "id")} as `, link);
    },
    async download({ genes }) {
      const answer = await request(`${urls.findings}/hits.tsv`, { json: { genes } });
      saveFile(await answer.blob(), "hits.tsv");
    },
    async cluster(list) {
      location.assign((await post(`${urls.lists}/${(await save(list, true)).id}/cluster`, {})).page);
    },
  };
  for (const button of root.querySelectorAll("[data-action]")) {
    button.addEventListener("click", () => attempt(() => actions[button.dataset.action](chosen())));
  }
}

/** @param {string} text what is chosen @param {boolean} any whether there are genes to act on */
export function announce(text, any) {
  part("count").textContent = text;
  part("saved").replaceChildren();
  for (const button of root.querySelectorAll("[data-action]")) button.disabled = !any;
}

/** Calls `update` now and on every change. The address keeps the thresholds, for links and reloads. */
export function watchThresholds(update) {
  const form = part("thresholds");
  for (const [name, value] of new URLSearchParams(location.hash.slice(1))) {
    const field = form.elements.namedItem(name);
    if (field && (!field.options || [...field.options].some((option) => option.value === value)))
      field.value = value;
  }
  const read = () => Object.fromEntries(new FormData(form));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => update(read()));
  form.addEventListener("change", () => history.replaceState(null, "", `#${new URLSearchParams(read())}`));
  update(read());
}

/** Takes out the thresholds that do not apply. @param {...string} names */
export function dropThresholds(...names) {
  for (const name of names) part("thresholds").elements[name].closest(".field").remove();
}

/** Keeps what was found: genes as a gene list, and a cut of the arrays in the sample sheet. */

import { onPress, onSubmit } from "../portal/forms.js";
import { post } from "../portal/http.js";
import { describeBranch } from "./dendrogram.js";
import { announce, counted, element, part } from "./dom.js";

/** @param {import("./model.js").Model} model @param {import("./main.js").Result} result */
export function offerSaving(model, { id: result, part: heatmap, urls }) {
  const saveList = (fields) => post(urls.lists, { result, ...chosenList(model), ...fields });

  part("open-save-list").addEventListener("click", () => {
    const { name } = part("save-list").elements;
    name.value = suggestedName(model);
    requestAnimationFrame(() => name.select());
  });
  onSubmit(part("save-list"), async ({ name }) => {
    const list = await saveList({ name });
    announce(`Saved ${counted(list.size, "id")} as `, element("a", { href: list.page }, list.name));
  });
  onSubmit(part("save-cut"), async ({ name }) => {
    const dataset = await post(urls.cut, { name, part: heatmap, arrays: model.arrays.view });
    announce(
      `Added “${dataset.heading}” to the sample sheet of `,
      element("a", { href: dataset.page }, dataset.name),
    );
  });
  const clusterAgain = async () => {
    const list = await saveList({ reuse: true });
    location.assign((await post(`${urls.lists}/${list.id}/cluster`, {})).page);
  };
  if (part("cluster-again")) onPress(part("cluster-again"), clusterAgain, (error) => model.fail(error));
}

/** The chosen genes, as the API takes a list. @param {import("./model.js").Model} model */
export function chosenList(model) {
  return { name: suggestedName(model), ids: model.genes.chosenIds, note: howChosen(model) };
}

function suggestedName({ genes, query }) {
  const ids = genes.chosenIds;
  const isAroundHit =
    genes.branch !== null && genes.hits.size === 1 && genes.isSelected(genes.hitPositions[0]);
  if (isAroundHit && ids.length > 1) return `Branch around ${query.trim().slice(0, 80)}`;
  return ids.length > 1 ? `${ids[0]} and ${(ids.length - 1).toLocaleString("en")} more` : (ids[0] ?? "");
}

function howChosen({ genes, query }) {
  if (!genes.selected) return `Search for “${query.trim().slice(0, 80)}”`;
  if (genes.branch !== null) return `Branch of ${describeBranch(genes, genes.branch)}`;
  return `Rows ${genes.selected[0] + 1} to ${genes.selected[1]}`;
}

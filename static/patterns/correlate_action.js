// In the viewer: from the chosen gene, or the mean of the chosen genes, to those that correlate with it.

import { typed } from "./typed.js";

/**
 * @param {import("../viewer/viewer.js").Viewer} viewer
 * @param {{page: string, part: string, same_arrays: boolean}} data the search is in the whole result
 */
export function extend(viewer, { page, part, same_arrays: sameArrays }) {
  const { model } = viewer;

  async function query() {
    const { chosen } = model.genes;
    if (chosen.length > 1 && sameArrays) {
      return { profile: typed(await model.source.profiles(model, chosen, [])) };
    }
    // A further heatmap numbers its genes in its own way, so there only the id can tell.
    return { gene: model.genes.column("")[chosen[0]], ...(part ? {} : { row: chosen[0] }) };
  }

  const button = viewer.addAction("Correlated genes", () =>
    query().then(
      (asked) => location.assign(`${page}#${new URLSearchParams(asked)}`),
      (error) => model.fail(error),
    ),
  );
  button.title = `Find the genes most like ${sameArrays ? "this one, or the mean of these" : "the first of these"}`;
}

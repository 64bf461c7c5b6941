// Extends the viewer: names on the gene tree's branches, and methods to run on the chosen genes.

import { post } from "../portal/http.js";
import { chosenList } from "../viewer/saving.js";
import { evidence, offerNames } from "./names.js";

/** @param {import("../viewer/viewer.js").Viewer} viewer @param {any} data see portal/references/viewer.py */
export function extend(viewer, { result, part, names: url, lists, references, someList, methods }) {
  const { model } = viewer;

  /** A named branch gives its name to the list that is saved from it. */
  function saveList() {
    const named = viewer.branchNames.selected;
    const name = named && { name: `Branch: ${named.text}` };
    return post(lists, { result, reuse: true, ...chosenList(model), ...name });
  }

  for (const { title, page } of methods) {
    viewer.addAction(title, async () => {
      try {
        location.assign(page.replace(someList, (await saveList()).id));
      } catch (error) {
        model.fail(error);
      }
    });
  }

  if (!model.description.trees.genes) return;
  const controls = offerNames({ url, query: { part }, references, noun: "branches" }, (found) => {
    // The strongest first, so that a broad, weak name does not hide a sharp one inside it.
    const ranked = found.toSorted((a, b) => a.p - b.p);
    viewer.branchNames.show(
      ranked.map((name) => ({ merge: name.group, text: name.name, title: evidence(name) })),
    );
  });
  viewer.addSection("Branch names", ...controls);
}

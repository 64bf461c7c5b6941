// Names the sample-sheet columns that are unbalanced between the groups, and offers to allow for them.

import { element } from "../plots/dom.js";
import { attempt, part, root, run } from "./findings.js";

/** @param {{unbalanced: object[], spec: {params: object}}} found */
export function warnOfImbalance({ unbalanced, spec }) {
  const offer = (text, change) => {
    const onclick = () => attempt(() => run({ ...spec, params: { ...spec.params, ...change } }));
    return change && root.dataset.dataset ? [element("button", { type: "button", onclick }, text)] : [];
  };
  const [first, ...others] = unbalanced.map(({ column, detail, adjust, subset, subset_sizes }) =>
    element(
      "div",
      { className: "row spread" },
      element(
        "p",
        {},
        element("strong", {}, column),
        " is unbalanced between the groups. ",
        element("small", {}, detail),
      ),
      element(
        "div",
        { className: "row" },
        ...offer(`Adjust for ${column}`, adjust),
        ...offer(`Keep arrays of shared ${column} (${subset_sizes?.join(" / ")})`, subset),
      ),
    ),
  );
  if (!first) return;
  const more = `Also unbalanced: ${unbalanced
    .slice(1)
    .map(({ column }) => column)
    .join(", ")}`;
  part("balance").append(first);
  if (others.length) part("balance").append(element("details", {}, element("summary", {}, more), ...others));
  part("balance").hidden = false;
}

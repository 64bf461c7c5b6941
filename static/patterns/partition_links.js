// In the viewer of one partition: which it is, and the way to the others.

import { element } from "../viewer/dom.js";

/** @param {import("../viewer/viewer.js").Viewer} viewer @param {{page: string, part: string, parts: string[]}} data */
export function extend(viewer, { page, part, parts }) {
  const link = (text, href) => element("a", { className: "button", href }, text);
  const step = (text, by) => {
    const other = parts[parts.indexOf(part) + by];
    return other ? [link(text, `${page}?part=${other}`)] : [];
  };
  const links = element(
    "div",
    { className: "row" },
    link("All", page),
    ...step("Previous", -1),
    ...step("Next", 1),
  );
  const section = viewer.addSection(`Partition ${part}`, links);
  section.parentElement.prepend(section);
}

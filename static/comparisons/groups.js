// Marks arrays, or the values of a sample-sheet column, as baseline or experiment. Shift marks a run of rows.

import { element, pageData } from "../plots/dom.js";

/** @typedef {{value: string, label: string, arrays: number[], role: string, line?: HTMLElement}} Entry */

const ROLES = { baseline: "Baseline", experiment: "Experiment", unused: "Not used" };
const BLANK = /^(na|n\/a|nan)?$/;
const CONTROL =
  /^(control|ctrl|untreated|wt|wild.?type|normal|healthy|mock|vehicle|dmso|neg(ative)?|no|false)\b/i;

const { names, annotations } = pageData("arrays-to-mark");
const root = document.getElementById("groups");
const part = (name) => root.querySelector(`[data-part="${name}"]`);
const field = (name) => root.querySelector(`[name="params-${name}"]`);
const fold = (text) => text.trim().toLowerCase();
const stored = (name) => field(name).value.split(/\r?\n/).filter(Boolean).map(fold);

/** @type {Entry[]} */
let entries = [];
let lastMarked = 0;

/** @returns {Entry[]} */
function entriesOf(column) {
  const labels = annotations[column] ?? names;
  const alike = Map.groupBy(labels.keys(), (array) => fold(labels[array]));
  if (!column) {
    return names.map((label, array) => {
      const ambiguous = alike.get(fold(label)).length > 1 || !/^.+$/.test(label.trim());
      return { value: ambiguous ? `@${array + 1}` : label, label, arrays: [array], role: "unused" };
    });
  }
  return [...alike]
    .filter(([key]) => !BLANK.test(key))
    .map(([, arrays]) => ({
      value: labels[arrays[0]].trim(),
      label: labels[arrays[0]],
      arrays,
      role: "unused",
    }))
    .sort((a, b) => a.label.localeCompare(b.label, "en", { numeric: true }));
}

/** @param {Entry} entry @param {number} at */
function lineOf(entry, at) {
  const cells = Object.entries(ROLES).map(([role, title]) => {
    const radio = element("input", {
      type: "radio",
      name: `role${at}`,
      value: role,
      ariaLabel: `${entry.label}: ${title}`,
    });
    radio.setAttribute("form", "none"); // the hidden fields are sent, and not a field for every array
    radio.addEventListener("click", ({ shiftKey }) => {
      mark(shiftKey ? entries.slice(Math.min(at, lastMarked), Math.max(at, lastMarked) + 1) : [entry], role);
      lastMarked = at;
    });
    return element("td", {}, element("label", {}, radio));
  });
  const size = element("small", {}, field("by").value ? ` (${entry.arrays.length})` : "");
  return element("tr", {}, element("th", { scope: "row" }, entry.label, size), ...cells);
}

function list() {
  for (const [at, entry] of entries.entries()) entry.line = lineOf(entry, at);
  part("marks").replaceChildren(...entries.map(({ line }) => line));
  part("kind").textContent = field("by").value || "Array";
  part("bulk").hidden = entries.length < 9;
  part("find").value = "";
  store();
}

function mark(chosen, role) {
  for (const entry of chosen) if (!entry.line.hidden) entry.role = role;
  store();
}

function store() {
  for (const { line, role } of entries) line.querySelector(`[value=${role}]`).checked = true;
  const [baseline, experiment] = ["baseline", "experiment"].map((role) =>
    entries.filter((entry) => entry.role === role),
  );
  const separable = Boolean(field("by").value) && baseline.length === 1 && experiment.length > 1;
  part("apart").closest("label").hidden = !separable;
  const apart = separable && part("apart").checked;
  const marks = apart ? { groups: [...baseline, ...experiment] } : { baseline, experiment };
  for (const name of ["baseline", "experiment", "groups"]) {
    field(name).value = (marks[name] ?? []).map(({ value }) => value).join("\n");
  }
  const size = (marked) => marked.flatMap(({ arrays }) => arrays).length;
  part("tally").textContent =
    field("by").value && !experiment.length
      ? "With no experiment marked, every value is a group, and all are compared."
      : `Arrays: ${size(baseline)} in the baseline, ${size(experiment)} in the experiment.`;
  field("baseline").dispatchEvent(new Event("input", { bubbles: true }));
}

field("by").addEventListener("change", ({ target }) => {
  const roles = new Map(entries.flatMap(({ arrays, role }) => arrays.map((array) => [array, role])));
  entries = entriesOf(target.value);
  // Going over to marking by hand keeps the marks, to be refined.
  if (!target.value) for (const entry of entries) entry.role = roles.get(entry.arrays[0]) ?? "unused";
  else if (entries.length === 2) {
    const control = entries.find(({ label }) => CONTROL.test(label)) ?? entries[0];
    for (const entry of entries) entry.role = entry === control ? "baseline" : "experiment";
  }
  list();
});
part("apart").addEventListener("change", store);
part("find").addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
part("find").addEventListener("input", ({ target }) => {
  for (const { line, label } of entries) line.hidden = !fold(label).includes(fold(target.value));
});
for (const button of part("bulk").querySelectorAll("button")) {
  button.addEventListener("click", () => mark(entries, button.value));
}

const [first, ...others] = stored("groups");
const given = { baseline: [first, ...stored("baseline")], experiment: [...others, ...stored("experiment")] };
entries = entriesOf(field("by").value);
for (const entry of entries) {
  const keys = [fold(entry.value), fold(entry.label), field("by").value ? "" : `@${entry.arrays[0] + 1}`];
  entry.role = Object.keys(given).find((role) => keys.some((key) => given[role].includes(key))) ?? "unused";
}
part("apart").checked = Boolean(first);
list();

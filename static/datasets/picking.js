// Fills a step's names without typing: arrays from a table to tick, and genes from a saved list.

import { element, formatNumber, pageData } from "../plots/dom.js";
import { table } from "../plots/table.js";
import { request } from "../portal/http.js";

const recipe = document.getElementById("recipe");
const dialog = document.getElementById("pick-arrays");
const { names, annotations } = pageData("dataset-arrays");

/** @param {HTMLTextAreaElement} field */
const linesOf = (field) =>
  field.value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** @param {HTMLTextAreaElement} field @param {Iterable<string>} lines */
function fill(field, lines) {
  field.value = [...lines].join("\n");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** The arrays with all their annotations, or one annotation's values with their numbers of arrays. */
function choices(by) {
  if (!Object.hasOwn(annotations, by)) {
    const others = Object.entries(annotations).map(([title, cells]) => ({
      title,
      value: ({ at }) => cells[at],
    }));
    return { title: "Array", rows: names.map((name, at) => ({ name, at })), others };
  }
  const groups = Map.groupBy(annotations[by].filter(Boolean), (text) => text);
  const rows = [...groups].map(([name, { length }]) => ({ name, length }));
  return { title: by, rows, others: [{ title: "Arrays", value: ({ length }) => length, numeric: true }] };
}

/** @param {HTMLTextAreaElement} field @param {string} by */
function pickArrays(field, by) {
  const { title, rows, others } = choices(by);
  const ticked = new Set(linesOf(field));
  const count = () => {
    dialog.querySelector("[data-count]").textContent = `${formatNumber(ticked.size)} ticked`;
  };
  const render = ({ name }) => {
    const onchange = ({ target }) => count(ticked[target.checked ? "add" : "delete"](name));
    return element(
      "label",
      { className: "tick" },
      element("input", { type: "checkbox", checked: ticked.has(name), onchange }),
      name,
    );
  };
  const columns = [{ title, value: ({ name }) => name, render }, ...others];
  const list = table(dialog.querySelector("[data-table]"), {
    label: "Arrays",
    columns,
    rows,
    pageSize: 10,
    search: "Search",
  });
  dialog.onclick = ({ target }) => {
    if (!target.dataset.tick) return;
    if (target.dataset.tick === "none") ticked.clear();
    else for (const { name } of list.shown()) ticked.add(name);
    list.setRows(rows, true);
    count();
  };
  dialog.querySelector("form").onsubmit = () => fill(field, ticked);
  count();
  dialog.showModal();
}

recipe.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-pick-arrays]")) return;
  const step = target.closest("li");
  const by =
    step.dataset.step === "arrays" ? step.querySelector("[name$='-by']:not([name$='sort_by'])").value : "";
  pickArrays(step.querySelector("textarea"), by);
});

recipe.addEventListener("change", async ({ target }) => {
  if (!target.matches("[data-gene-list]") || !target.value) return;
  const field = target.closest("li").querySelector("textarea");
  const { ids } = await (await request(target.value)).json();
  fill(field, new Set([...linesOf(field), ...ids]));
  target.value = "";
});

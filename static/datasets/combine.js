// The page that combines datasets.

import { element, pageData } from "../plots/dom.js";
import { table } from "../plots/table.js";
import { onSubmit } from "../portal/forms.js";
import { request } from "../portal/http.js";

const form = document.getElementById("combine");
const ahead = new URLSearchParams(location.search).getAll("with");
const rows = pageData("choices").sort((a, b) => ahead.includes(b.id) - ahead.includes(a.id));
const ticked = new Set(rows.filter(({ id }) => ahead.includes(id)));

function proposeName() {
  document.getElementById("name").placeholder = [...ticked].map(({ name }) => name).join(" + ");
}

function tick(row) {
  const onchange = ({ target }) => proposeName(ticked[target.checked ? "add" : "delete"](row));
  return element(
    "label",
    { className: "tick" },
    element("input", { type: "checkbox", checked: ticked.has(row), onchange }),
    row.name,
  );
}

table(document.getElementById("choices-table"), {
  label: "Datasets",
  rows,
  pageSize: 10,
  search: "Find a dataset",
  empty: "No dataset has been read yet.",
  columns: [
    { title: "Dataset", value: ({ name }) => name, render: tick },
    { title: "Genes", value: ({ genes }) => genes, numeric: true },
    { title: "Arrays", value: ({ arrays }) => arrays, numeric: true },
    { title: "Scale", value: ({ scale }) => scale },
    { title: "Ids like", value: ({ examples }) => examples.join(", ") },
  ],
});
proposeName();

onSubmit(form, async (fields) => {
  const json = { ...fields, datasets: [...ticked].map(({ id }) => id) };
  location.assign((await (await request(form.dataset.url, { json })).json()).page);
});

// The table in which a file's columns get other roles. Only the changes are sent, as fields `role-POSITION`.

import { element, formatNumber, pageData } from "../plots/dom.js";
import { table } from "../plots/table.js";

const { roles, columns } = pageData("columns");
const form = document.querySelector("#correct form");
const CHOICES = ["id", "array", "annotation", "ignored"];

/** @type {Map<object, string>} */
const changes = new Map();
const roleOf = (column) => changes.get(column) ?? column.role;

function give(chosen, role) {
  const ousted = role === "id" ? columns.filter((column) => roleOf(column) === "id") : [];
  for (const column of ousted) changes.set(column, "annotation");
  for (const column of chosen) changes.set(column, role);
  for (const [column, now] of changes) if (now === column.role) changes.delete(column);
  document.getElementById("role-changes").textContent = changes.size
    ? `${formatNumber(changes.size)} changed`
    : "";
  list.setRows(columns, true);
}

function chooser(column) {
  const options = [...new Set([...CHOICES, column.role])].map(
    (role) => new Option(roles[role], role, false, role === roleOf(column)),
  );
  const id = `role-of-${column.position}`;
  const onchange = ({ target }) => {
    give([column], target.value);
    document.getElementById(id)?.focus();
  };
  return element(
    "select",
    { id, onchange, ariaLabel: `Role of ${column.name || `column ${column.position}`}` },
    ...options,
  );
}

const list = table(document.getElementById("columns-table"), {
  label: "The file's columns",
  rows: columns,
  pageSize: 8,
  search: "Find columns",
  columns: [
    { title: "#", value: ({ position }) => position, numeric: true },
    { title: "Column", value: ({ name }) => name },
    {
      title: "Begins with",
      render: ({ examples }) => element("span", { className: "examples" }, examples.join(" · ")),
    },
    { title: "Taken as", value: (column) => roles[roleOf(column)], render: chooser },
    {
      title: "Why",
      render: (column) => element("small", {}, changes.has(column) ? "as you choose" : column.reason),
    },
  ],
});

document.getElementById("every-role").addEventListener("change", ({ target }) => {
  give(
    list.shown().filter((column) => CHOICES.includes(column.role) && roleOf(column) !== "id"),
    target.value,
  );
  target.value = "";
});

// Another sheet has other columns.
document.getElementById("sheet")?.addEventListener("change", ({ target }) => {
  document.getElementById("columns-part").hidden = !target.selectedOptions[0].defaultSelected;
});

form.addEventListener("formdata", ({ formData }) => {
  for (const [{ position }, role] of changes) formData.set(`role-${position}`, role);
});

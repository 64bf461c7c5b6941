// An array set's page: previews what the form's choices would do, and retrieves a dataset with them.

import { element, pageData } from "../plots/dom.js";
import { request } from "../portal/http.js";
import { plotArray } from "./array-plots.js";
import { Filters } from "./filters.js";
import { followScans } from "./pairing.js";

const SELECTS = ["measurement", "id_column", "normalize", "fit", "collapse", "collapse_by", "join"];
const KEEPS = ["keep_flagged", "keep_empty", "keep_controls"]; // each box says "leave out"
const MOST_PRINTS = 4;
const TYPING = 250; // ms

const { urls, images, options: stored, filters: conditions } = pageData("set-data");
const form = document.getElementById("retrieval");
const fields = form.elements;
const complaint = document.getElementById("complaint");
const rows = [...document.querySelectorAll("[data-array]")];
const boxes = (name) => [...form.querySelectorAll(`[name=${name}]`)];
const filters = new Filters(conditions);
let plotted = 0;

function chosen() {
  const names = (name, checked) => boxes(name).flatMap((box) => (box.checked === checked ? box.value : []));
  return {
    ...Object.fromEntries(
      SELECTS.filter((name) => fields[name].value).map((name) => [name, fields[name].value]),
    ),
    ...Object.fromEntries(KEEPS.map((name) => [name, !fields[name].checked])),
    filter: filters.texts,
    swap: names("swap", true),
    leave_out: names("use", false),
  };
}

/** @param {Error | null} error */
function complain(error) {
  complaint.hidden = !error;
  complaint.textContent =
    error instanceof TypeError ? "The server cannot be reached." : (error?.message ?? "");
}

/** Asks the portal, and shows only the answer to the latest question. */
function asking(url, show) {
  let latest = 0;
  return async (json) => {
    const mine = ++latest;
    try {
      const answer = await (await request(url, { json })).json();
      if (mine === latest) show(answer);
    } catch (error) {
      if (mine === latest) complain(error);
    }
  };
}

const askPlots = asking(urls.plots, plotArray);
const askLosses = asking(urls.preview, (arrays) => {
  complain(null);
  const byName = new Map(arrays.map((array) => [array.name, array]));
  for (const row of rows) showLoss(row, byName.get(row.dataset.array));
  // A line for each print, since prints join only if their ids are of one kind.
  const examples = new Set(arrays.map((array) => `${array.id_column}: ${array.ids.join(", ")}`));
  document.getElementById("id-examples").textContent = [...examples].slice(0, MOST_PRINTS).join("\n");
});

function showLoss(row, array) {
  const cell = row.querySelector("[data-lost]");
  if (!array) return cell.replaceChildren(element("small", {}, "not used"));
  const percent = (count) => `${((100 * count) / array.spots).toFixed(1)}%`;
  const reasons = Object.entries(array.reasons).filter(([, count]) => count);
  row.querySelector("[data-spots]").textContent = array.spots.toLocaleString("en");
  cell.replaceChildren(
    element("strong", {}, percent(array.lost)),
    element("meter", { value: array.lost / array.spots, ariaHidden: "true" }),
    element(
      "small",
      {},
      ...reasons.map(([reason, count]) => element("span", {}, `${percent(count)} ${reason}`)),
    ),
  );
}

/** @param {number} number the array's place in the table */
function plot(number) {
  plotted = (number + rows.length) % rows.length;
  const { array } = rows[plotted].dataset;
  for (const row of rows) row.ariaCurrent = row === rows[plotted] ? "true" : null;
  document.getElementById("plotted").textContent = `Plots of ${array}`;
  askPlots({ array, options: chosen() });
}

function refresh() {
  fields.collapse_by.disabled = fields.collapse.value === "none";
  fields.fit.disabled = fields.normalize.value === "none";
  askLosses({ options: chosen() });
  plot(plotted);
}

let timer = 0;
form.addEventListener("input", ({ target }) => {
  if (target.closest("[data-scan]")) return;
  clearTimeout(timer);
  timer = setTimeout(refresh, target.type === "text" ? TYPING : 0);
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = document.querySelector("[form=retrieval]");
  button.disabled = true;
  try {
    const dataset = await (await request(urls.datasets, { json: { options: chosen() } })).json();
    location.assign(dataset.page);
  } catch (error) {
    complain(error);
    complaint.scrollIntoView({ block: "center" });
  }
  button.disabled = false;
});
rows.forEach((row, number) => {
  row.querySelector("th button").addEventListener("click", () => {
    plot(number);
    document.getElementById("slide-map").scrollIntoView({ block: "nearest" });
  });
});
document.getElementById("previous-array").addEventListener("click", () => plot(plotted - 1));
document.getElementById("next-array").addEventListener("click", () => plot(plotted + 1));

for (const name of SELECTS) {
  fields[name].value = stored[name] ?? "";
  if (fields[name].selectedIndex < 0) fields[name].selectedIndex = 0; // a column that added arrays lack
}
for (const name of KEEPS) fields[name].checked = !stored[name];
for (const box of boxes("swap")) box.checked = stored.swap.includes(box.value);
for (const box of boxes("use")) box.checked = !stored.leave_out.includes(box.value);
refresh();
followScans(rows, images, urls.scans, complain);

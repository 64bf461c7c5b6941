/** A gene list's page: copying its ids, and finding them in their heatmap. */

import { copyText } from "../viewer/dom.js";

const { value: ids } = document.getElementById("ids");

document.getElementById("copy").addEventListener("click", async () => {
  await copyText(ids);
  document.getElementById("copied").textContent = "Copied.";
});

// The last line end makes even a single id a list, which matches whole ids only.
const find = document.getElementById("find");
if (find) find.hash = new URLSearchParams({ search: `${ids}\n` });

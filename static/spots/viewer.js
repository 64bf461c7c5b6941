/** Adds the spots to the viewer: three views of the cells, a cell's spots on hover, and the slide on a click. */

import { request } from "../portal/http.js";
import { element, whenChanged } from "../viewer/dom.js";
import { CellDetails } from "./details.js";
import { LEAST_SIDE, SpotLayer } from "./layer.js";
import { SlideView } from "./slide.js";

const VIEWS = { squares: "Squares", spots: "Spots", both: "Both" };
const USUAL_SIDE = 26; // pixels
const PAUSE = 1000; // ms

/** @typedef {(route: string, query?: object) => string} Address */

/** @param {import("../viewer/viewer.js").Viewer} viewer @param {{urls: object, part: string}} data */
export async function extend(viewer, { urls, part }) {
  const { model, tooltip } = viewer;
  /** @type {Address} */
  const address = (route, query) =>
    `${urls[route]}?${new URLSearchParams({ ...(part && { part }), ...query })}`;
  const askState = async () => (await request(address("state"))).json();
  let state = await askState();
  if (!state.scanned.length) return;

  const details = new CellDetails(address, tooltip, model);
  tooltip.refresh(); // the pointer may be on a cell already
  const layer = new SpotLayer(model, viewer.pane.surface, address);
  const slide = new SlideView(address);
  const hint = element("p", { className: "muted", role: "status" });
  const radios = Object.keys(VIEWS).map((value) => element("input", { type: "radio", name: "cells", value }));
  const choice = element("fieldset", { className: "spot-views", ariaLabel: "Draw each cell as" });
  choice.append(...radios.map((radio) => element("label", {}, radio, VIEWS[radio.value])));
  const section = viewer.addSection("Spots", choice, hint, slide.element);
  section.parentNode.prepend(section);

  // With the colouring, the view goes into the address and into exports.
  function show(view) {
    model.colouring = { ...model.colouring, cells: view === "spots" || view === "both" ? view : undefined };
    model.redraw();
  }
  const showAddressed = () => show(new URLSearchParams(location.hash.slice(1)).get("cells"));
  choice.addEventListener("change", ({ target }) => {
    show(target.value);
    if (model.colouring.cells) zoomToSpots(model);
    model.changed();
  });
  addEventListener("popstate", showAddressed);
  model.addEventListener("cellclick", async ({ detail: { gene, array } }) => {
    slide.show((await details.of(gene, array))?.spots ?? []);
  });
  const say = whenChanged((text) => hint.replaceChildren(text));
  viewer.parts.push(layer, {
    draw() {
      for (const radio of radios) radio.checked = radio.value === (model.colouring.cells ?? "squares");
      choice.hidden = !state.waiting && !state.scanned.some(Boolean);
      say(advice(state, model.colouring.cells, layer.side));
    },
  });
  layer.scanned = state.scanned;
  if (state.waiting || state.scanned.some(Boolean)) showAddressed();
  model.redraw();

  async function follow() {
    state = await askState();
    if (`${state.scanned}` !== `${layer.scanned}` || !state.waiting) {
      layer.scanned = state.scanned;
      for (const part of [layer, details]) part.forget();
      model.redraw();
    }
    if (state.waiting) followSoon();
  }
  const followSoon = () => setTimeout(() => follow().catch((error) => model.fail(error)), PAUSE);
  if (state.waiting) followSoon();
}

/** Around the selection, if there is one. */
function zoomToSpots({ genes, arrays, colouring }) {
  for (const [axis, parts] of [
    [genes, 1],
    [arrays, colouring.cells === "both" ? 2 : 1],
  ]) {
    if (axis.cellSize >= 1.5 * LEAST_SIDE * parts) continue;
    const [start, stop] = axis.selected ?? axis.shown;
    const length = Math.floor(axis.pixels / (USUAL_SIDE * parts));
    axis.show(Math.round((start + stop - length) / 2), 0, length);
  }
}

function advice({ scanned, waiting }, view, side) {
  const lacking = scanned.filter((has) => !has).length;
  if (waiting)
    return `Cutting out the spots: ${scanned.length - lacking} of ${scanned.length} arrays so far.`;
  if (lacking === scanned.length)
    return "These arrays have no scans. Point at a cell for its spots' measurements.";
  if (view && side < LEAST_SIDE) return "Zoom in to see the spots.";
  if (view && lacking)
    return `Arrays with no usable scan keep their squares: ${lacking} of ${scanned.length}.`;
  return view
    ? "Click a spot to see it on its slide. Grey ones were left out."
    : "Click a cell to see its spots on the slide.";
}

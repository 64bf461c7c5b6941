/** Puts the viewer's parts together, and draws them all in one frame whenever the model asks. */

import { keepInAddress } from "./address.js";
import { LARGEST_CELL } from "./axis.js";
import { BranchNames } from "./branch_names.js";
import { Dendrogram } from "./dendrogram.js";
import { element, part, whenChanged } from "./dom.js";
import { Labels } from "./labels.js";
import { Overview } from "./overview.js";
import { Pane } from "./pane.js";
import { Selection } from "./selection.js";
import { AxisSettings, ColourSettings } from "./settings.js";
import { Support } from "./support.js";
import { readTheme } from "./theme.js";
import { Tiles } from "./tiles.js";
import { Toolbar } from "./toolbar.js";
import { Tooltip } from "./tooltip.js";
import { Tracks } from "./tracks.js";

const MOST_GENES_AWAITED = 10_000; // with more, the cells are painted first and the names and the tree follow

/** @param {import("./model.js").Model} model @param {string} [address] the view that an exported file opens with */
export async function openViewer(model, address) {
  const { genes, arrays } = model;
  const awaitsGenes =
    genes.count <= MOST_GENES_AWAITED || address !== undefined || /genes\.(?!zoom)/.test(location.hash);
  await Promise.all((awaitsGenes ? model.axes : [arrays]).map((axis) => model.load(axis)));
  const painted = new Promise((resolve) => model.addEventListener("painted", resolve));
  const viewer = new Viewer(model);
  keepInAddress(model, address);
  if (part("search").value) part("search").dispatchEvent(new Event("input")); // typed while the names came
  await painted;
  performance.mark("heatmap-painted");
  if (!awaitsGenes) await model.load(genes);
  return viewer;
}

/**
 * What an extension (portal/viewer/extensions.py) may use:
 * - `model`, whose event "cellclick" has the cell's entries as `detail: {gene, array}`;
 * - `parts`, to which it adds objects with a `draw(theme)`, called in every frame;
 * - `pane.surface`, over which it may lay a canvas, and `tooltip.cellDetails`;
 * - `branchNames.show(names)`, `branchNames.selected`, `addSection` and `addAction`.
 */
export class Viewer {
  #root = part("viewer");
  #theme = readTheme(this.#root);
  #frame = 0;
  #painted = false;

  /** @param {import("./model.js").Model} model */
  constructor(model) {
    this.model = model;
    const tiles = new Tiles(model, () => model.redraw());
    const tooltip = new Tooltip(model);
    const eachAxis = (Part) => model.axes.map((axis) => new Part(model, axis, tooltip));
    this.overview = new Overview(model, tiles);
    this.pane = new Pane(model, tiles, this.overview, tooltip);
    this.tooltip = tooltip;
    this.tracks = eachAxis(Tracks);
    this.branchNames = new BranchNames(model);
    const dendrograms = eachAxis(Dendrogram);
    /** @type {{draw: (theme: import("./theme.js").Theme) => unknown}[]} those that measure themselves come first */
    this.parts = [
      ...this.tracks,
      ...dendrograms,
      ...dendrograms.map((dendrogram) => new Support(dendrogram.axis, dendrogram)),
      this.branchNames,
      new Selection(model),
      ...eachAxis(Labels),
      ...eachAxis(AxisSettings),
      new ColourSettings(model),
      new Toolbar(model, this.#root),
    ];

    model.addEventListener("redraw", () => {
      this.#root.dataset.settled = false;
      this.#frame ||= requestAnimationFrame(() => this.#draw());
    });
    new ResizeObserver(() => model.redraw()).observe(part("pane"));
    part("panel").addEventListener("toggle", () => model.redraw(), true);
    part("panel").addEventListener("focusout", () => model.redraw());
    document.addEventListener("themechange", () => {
      this.#theme = readTheme(this.#root);
      model.redraw();
    });
  }

  /** Adds a section to the side panel, under the selection's. @param {string} title @param {...Node} content */
  addSection(title, ...content) {
    const body = element("div", { className: "section" }, ...content);
    const section = element("details", { open: true }, element("summary", {}, title), body);
    part("panel").firstElementChild.after(section);
    return section;
  }

  /** Adds a button for what can be done with `model.genes.chosen`. @param {string} text @param {() => void} act */
  addAction(text, act) {
    return part("gene-actions").appendChild(element("button", { type: "button", onclick: act }, text));
  }

  #draw() {
    const { genes, arrays } = this.model;
    this.#frame = 0;
    this.#layOut(genes.view, genes.details, arrays.view);
    [genes.pixels, arrays.pixels] = [part("pane").clientHeight || 1, part("pane").clientWidth || 1];
    const paneIsFinal = this.pane.draw();
    const overviewIsFinal = this.#painted && this.overview.draw(this.#theme);
    for (const piece of this.parts) piece.draw(this.#theme);
    this.#root.dataset.settled = Boolean(paneIsFinal && overviewIsFinal && genes.details);
    if (this.#painted || !this.pane.painter.level) return;
    this.#painted = true;
    this.model.dispatchEvent(new Event("painted"));
    this.model.redraw();
  }

  /** Tells the stylesheet how much room each axis wants. */
  #layOut = whenChanged(() => {
    const { style, classList } = part("map");
    for (const axis of this.model.axes) {
      const awaited = !axis.details && this.model.description.trees[axis.name];
      classList.toggle(`no-${axis.name}-tree`, !axis.tree && !awaited);
      style.setProperty(`--${axis.name}-most`, `${axis.count * LARGEST_CELL[axis.name]}px`);
      const characters = axis.labels.reduce((sum, name) => sum + axis.typicalLength(name) + 2, 0);
      if (axis.details) style.setProperty(`--${axis.name}-characters`, characters);
    }
    for (const tracks of this.tracks) tracks.layOut();
  });
}

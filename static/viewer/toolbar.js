/** Above the map: search, the zoom buttons and the colour key. */

import { counted, part, rounded, whenChanged } from "./dom.js";

const MOST_MISSES_NAMED = 500;

export class Toolbar {
  #visited = -1;

  /** @param {import("./model.js").Model} model @param {HTMLElement} root */
  constructor(model, root) {
    this.model = model;
    const box = part("search");
    box.addEventListener("input", () => {
      // A pasted column becomes a row, which the box has room to show.
      model.find(box.value.replaceAll("\n", "\t"));
      model.genes.select(null);
      this.#visited = -1;
      model.moved();
    });
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      this.#visit(event.shiftKey ? -1 : 1);
    });
    part("next-hit").addEventListener("click", () => this.#visit(1));
    for (const button of root.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => {
        model[button.dataset.zoom].zoom(Number(button.dataset.by));
        model.changed();
      });
    }
    part("fit").addEventListener("click", () => {
      for (const axis of model.axes) axis.zoomTo([0, axis.count]);
      model.changed();
    });
    part("full-screen").hidden = !document.fullscreenEnabled;
    part("full-screen").addEventListener("click", () =>
      document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen(),
    );
    part("toggle-panel").addEventListener("click", ({ currentTarget }) => {
      part("panel").hidden = !part("panel").hidden;
      currentTarget.ariaExpanded = !part("panel").hidden;
    });
    document.addEventListener("keydown", (event) => this.#press(event));
    // These had nothing to act on while the names and trees came.
    for (const button of root.querySelectorAll(".toolbar :disabled")) button.disabled = false;
  }

  draw() {
    const { model } = this;
    this.#showSearch(model.query, model.searched.hits);
    this.#showKey(model.colours);
    const range = ({ shown, count, isWhole, noun }) => {
      const [first, last] = [Math.round(shown[0]) + 1, Math.round(shown[1])].map((at) =>
        at.toLocaleString("en"),
      );
      return (isWhole ? "" : `${first}–${last} of `) + counted(count, noun);
    };
    part("range").textContent = model.axes.map(range).join(" × ");
  }

  #visit(step) {
    const { hitPositions } = this.model.searched;
    if (!hitPositions.length) return;
    this.#visited = (Math.max(this.#visited + step, -1) + hitPositions.length) % hitPositions.length;
    this.model.searched.reveal(hitPositions[this.#visited]);
    part("next-hit").textContent = `${this.#visited + 1} of ${hitPositions.length.toLocaleString("en")}`;
    this.model.changed();
  }

  #press(event) {
    if (event.target.closest("input, textarea, select, dialog") || event.ctrlKey || event.metaKey) return;
    if (event.key === "/") {
      event.preventDefault();
      part("search").select();
      part("search").focus();
    } else if (event.key === "Escape") {
      this.model.clearSelection();
      this.model.changed();
    }
  }

  #showSearch = whenChanged((query, hits) => {
    const { misses, searched } = this.model;
    if (part("search").value !== query) part("search").value = query;
    Object.assign(part("next-hit"), {
      hidden: !query.trim(),
      disabled: !hits.size,
      textContent: counted(hits.size, searched.horizontal ? "array" : "hit"),
    });
    const more =
      misses.length > MOST_MISSES_NAMED
        ? `, and ${(misses.length - MOST_MISSES_NAMED).toLocaleString("en")} more`
        : "";
    part("misses").hidden = !misses.length;
    part("misses").textContent = `Not found: ${misses.slice(0, MOST_MISSES_NAMED).join(", ")}${more}`;
  });

  #showKey = whenChanged(({ palette, grey, contrast }) => {
    part("key-ramp").style.background = `linear-gradient(to right, ${palette})`;
    part("key-missing").style.background = grey;
    part("key-low").textContent = rounded(-contrast);
    part("key-high").textContent = `+${rounded(contrast)}`;
    part("key-caption").textContent = part("key-caption").title = this.model.scaling.caption;
  });
}

/** The panels that set the colours and arrange each axis, and the legends. */

import { element, part, swatch, whenChanged } from "./dom.js";

const MOST_CLUSTERS_LISTED = 24;

export class ColourSettings {
  /** @param {import("./model.js").Model} model */
  constructor(model) {
    this.model = model;
    part("colouring").addEventListener("input", ({ target: { name, value } }) => {
      // The slider is in doublings of the contrast that suits the data.
      if (name === "slider")
        model.recolour({ contrast: Number((model.scaling.contrast * 2 ** value).toPrecision(2)) });
      else if (name === "contrast") model.recolour({ contrast: value > 0 ? Number(value) : null });
      else if (name === "row_scaling") model.recolour({ row_scaling: value, contrast: null });
      else model.recolour({ [name]: value });
      if (name === "slider" || name === "contrast") model.moved();
      else model.changed();
    });
  }

  draw() {
    this.#show(this.model.colouring, document.activeElement);
  }

  #show = whenChanged((colouring, inUse) => {
    const { contrast } = this.model.colours;
    const values = { ...colouring, contrast, slider: Math.log2(contrast / this.model.scaling.contrast) };
    for (const field of part("colouring").elements) {
      if (field !== inUse || field.tagName === "SELECT") field.value = values[field.name];
    }
  });
}

export class AxisSettings {
  /** @param {import("./model.js").Model} model @param {import("./axis.js").Axis} axis */
  constructor(model, axis) {
    Object.assign(this, { model, axis, fields: part(`${axis.name}-settings`).elements });
    part(`${axis.name}-settings`).addEventListener("input", ({ target }) => {
      this.#apply(target);
      model.changed();
    });
  }

  draw() {
    const { axis } = this;
    if (!axis.details) return;
    this.#offerChoices(axis.details);
    this.#show(axis.view, document.activeElement);
    this.#showLegends(axis.tracks, axis.cut, axis.tree);
  }

  #apply({ name, value, checked }) {
    const { axis } = this;
    if (name === "order") {
      const [order, sortBy] = JSON.parse(value);
      axis.arrange({ order: order === "tree" ? undefined : order, sort_by: sortBy });
      axis.select(null);
    } else if (name === "room") {
      part("map").style.setProperty(`--${axis.name}-room`, value);
    } else if (name === "clusters") {
      axis.cutInto(Number(value));
    } else if (name === "height") {
      axis.cutInto(
        value === "" ? 1 : axis.details.tree.heights.filter((height) => height > Number(value)).length + 1,
      );
    } else {
      axis.arrange({
        [name]: checked ? [...axis[name], value] : axis[name].filter((column) => column !== value),
      });
    }
  }

  #offerChoices = whenChanged(({ title, columns, tree }) => {
    const heading = (name) => name || title || "Id";
    const option = (text, ...order) => new Option(text, JSON.stringify(order));
    this.fields.order.replaceChildren(
      ...(tree ? [option("Tree", "tree"), option("File", "file")] : [option("File", "tree")]),
      ...columns
        .filter(({ ranks }) => ranks)
        .map(({ name }) => option(`By ${heading(name)}`, "annotation", name)),
    );
    const box = (name, column, offered) =>
      element(
        "td",
        {},
        offered
          ? element("input", {
              type: "checkbox",
              name,
              value: column,
              ariaLabel: `${heading(column)} as ${name}`,
            })
          : "",
      );
    const row = ({ name, track }) =>
      element(
        "tr",
        {},
        element("th", { scope: "row", title: heading(name) }, heading(name)),
        box("labels", name, true),
        box("tracks", name, track),
      );
    part(`${this.axis.name}-columns`).replaceChildren(...columns.map(row));
    part(`${this.axis.name}-cutting`).hidden = !tree;
  });

  #show = whenChanged(({ order = "tree", sort_by: sortBy, clusters = "" }, inUse) => {
    const { axis, fields } = this;
    fields.order.value = JSON.stringify(order === "annotation" ? [order, sortBy] : [order]);
    fields.clusters.max = axis.count;
    if (inUse !== fields.clusters) fields.clusters.value = clusters;
    if (inUse !== fields.height) fields.height.value = axis.cut ? Number(axis.cut.height.toPrecision(4)) : "";
    for (const field of fields) {
      if (field.type === "checkbox") field.checked = axis[field.name].includes(field.value);
      if (field.name === "save-cut") field.hidden = !axis.cut;
    }
  });

  #showLegends = whenChanged((tracks, cut) => {
    const { axis } = this;
    const legends = tracks.map((name) => legend(name, this.#keys(axis.columns.get(name).track)));
    if (cut) legends.unshift(legend(`Clusters of ${axis.name}`, this.#clusterKeys(cut)));
    part(`${axis.name}-legends`).replaceChildren(...legends);
  });

  #keys({ kind, legend: entries }) {
    if (!entries.length) return [["The colours repeat."]];
    if (kind === "categorical") return entries.map(([text, colour]) => [swatch(colour), text]);
    const ramp = swatch(`linear-gradient(to right, ${this.model.description.colours.ramp})`);
    ramp.classList.add("ramp");
    return [[entries[0][0], ramp, entries[1][0]]];
  }

  #clusterKeys({ branches, colours, clusterOf }) {
    const { axis, model } = this;
    const sizes = new Int32Array(branches.length);
    for (const cluster of clusterOf) sizes[cluster]++;
    const keys = branches.slice(0, MOST_CLUSTERS_LISTED).map((node, cluster) => {
      const content = [
        swatch(colours[cluster]),
        `${cluster + 1}`,
        element("small", {}, `(${sizes[cluster].toLocaleString("en")})`),
      ];
      if (!axis.tree) return content;
      const button = element("button", { type: "button", title: "Select this cluster" }, ...content);
      button.addEventListener("click", () => {
        axis.select(axis.tree.span(node));
        axis.zoomTo(axis.selected);
        model.changed();
      });
      return [button];
    });
    return branches.length > keys.length
      ? [...keys, [`${(branches.length - keys.length).toLocaleString("en")} more`]]
      : keys;
  }
}

function legend(title, keys) {
  const items = keys.map((content) => element("li", {}, ...content));
  return element("div", { className: "legend" }, element("b", {}, title), element("ul", {}, ...items));
}

/** A cell's spots in the tooltip: each one's picture and measurements, and why it was left out. */

import { request } from "../portal/http.js";
import { counted, element, rounded } from "../viewer/dom.js";

const MOST_IN_FULL = 6; // with more, each spot gets one line
const MOST_LINES = 24; // and with more still, only a picture and a value
const MOST_KEPT = 500;

/** @typedef {object} Spot as portal/spots/behind.py describes it */

export class CellDetails {
  /** @type {Map<string, {answer: Promise<object>, cell?: object}>} */
  #cells = new Map();
  #busy = false;

  /** @param {import("./viewer.js").Address} address @param {import("../viewer/tooltip.js").Tooltip} tooltip */
  constructor(address, tooltip, model) {
    Object.assign(this, { address, tooltip, model });
    tooltip.cellDetails.push((gene, array) => {
      const known = this.#cells.get(`${gene} ${array}`);
      if (!known && !this.#busy) this.of(gene, array);
      return known?.cell ? describe(known.cell) : null;
    });
  }

  forget() {
    this.#cells.clear();
  }

  /** @returns {Promise<{count: number, used: number, spots: Spot[]}|undefined>} */
  of(gene, array) {
    const key = `${gene} ${array}`;
    if (this.#cells.size > MOST_KEPT) this.forget();
    if (!this.#cells.has(key)) {
      const known = {};
      this.#cells.set(key, known);
      known.answer = this.#fetch({ gene, array }, known);
    }
    return this.#cells.get(key).answer;
  }

  async #fetch(query, known) {
    this.#busy = true;
    try {
      known.cell = await (await request(this.address("cell", query))).json();
    } catch (error) {
      this.model.fail(error);
    }
    this.#busy = false;
    this.tooltip.refresh();
    return known.cell;
  }
}

/** @param {Spot} spot */
export const placeOf = ({ block, row, column }) => `block ${block}, row ${row}, column ${column}`;

function describe({ count, used, spots }) {
  const omitted = count > spots.length ? `; ${spots.length} shown` : "";
  const title = count ? `${counted(count, "spot")}, ${used} used${omitted}` : "Not printed on this array";
  const depth = spots.length <= MOST_IN_FULL ? "full" : spots.length <= MOST_LINES ? "lines" : "pictures";
  const severalArrays = spots.some(({ array }) => array !== spots[0].array);
  const items = spots.map((spot) => item(spot, depth, severalArrays));
  const doubts = new Set(spots.map(({ scan }) => scan?.doubt).filter(Boolean));
  return element(
    "div",
    { className: `spot-details ${depth}` },
    element("strong", {}, title),
    element("ul", {}, ...items),
    ...(spots.some(({ swapped }) => swapped)
      ? [
          element(
            "p",
            { className: "muted" },
            "Dye swap: value and picture are reversed, signals are as scanned.",
          ),
        ]
      : []),
    ...[...doubts].map((doubt) => element("p", { className: "field-error" }, doubt)),
  );
}

function item(spot, depth, withArray) {
  const text = element("div", {}, element("b", {}, spot.value === null ? "no value" : rounded(spot.value)));
  const where = [withArray && spot.array, depth === "full" && spot.names[0], placeOf(spot)].filter(Boolean);
  const fault = spot.faults.length ? `Left out: ${spot.faults.join("; ")}` : "";
  if (depth === "full")
    text.append(
      ` ${where.join(" · ")}`,
      ...measurements(spot).map((line) => element("div", { className: "muted" }, line)),
    );
  else if (depth === "lines") text.append(` ${where.join(" · ")}`);
  if (fault)
    text.append(element("div", { className: "field-error" }, depth === "pictures" ? spot.faults[0] : fault));
  return element("li", {}, ...(spot.scan ? [element("img", { src: spot.scan.crop, alt: "" })] : []), text);
}

function measurements(spot) {
  const whole = (value) => (value === null ? "?" : Math.round(value).toLocaleString("en"));
  const signals = ["red", "green"].map(
    (name) => `${name} ${whole(spot[name])} over ${whole(spot[`${name}_background`])}`,
  );
  const qualities = [
    Number.isFinite(spot.correlation) && `correlation ${rounded(spot.correlation)}`,
    spot.saturation && `${rounded(spot.saturation)}% saturated`,
  ];
  return [signals, qualities].map((parts) => parts.filter(Boolean).join(" · ")).filter(Boolean);
}

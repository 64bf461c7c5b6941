// The images that each array is paired with, and how far they have been cut into spots.

import { element } from "../plots/dom.js";
import { request } from "../portal/http.js";

const PAUSE = 700; // ms
const SLOTS = [
  ["Red or colour image", "No scan", "Red or both"],
  ["Green image", "No second image", "Green"],
];

/** @typedef {{array: string, images: string[], state: string, message: string}} Scan */

/** @param {HTMLElement[]} rows @param {string[]} images @param {string} url @param {(error: Error) => void} fail */
export function followScans(rows, images, url, fail) {
  let timer = 0;

  async function update(options) {
    clearTimeout(timer);
    try {
      const scans = await (await request(url, options)).json();
      scans.forEach((scan, number) => {
        show(rows[number].querySelector("[data-scan]"), scan);
      });
      if (scans.some(({ state }) => state === "waiting")) timer = setTimeout(update, PAUSE);
    } catch (error) {
      fail(error);
    }
  }

  /** @param {HTMLElement} cell @param {Scan} scan */
  function show(cell, scan) {
    if (!cell.firstChild) cell.append(...(images.length ? [pickers(scan)] : []), element("small"));
    const said = cell.lastChild;
    if (said.dataset.state === scan.state + scan.images) return;
    said.dataset.state = scan.state + scan.images;
    said.className = scan.state === "failed" || (scan.state === "ready" && scan.message) ? "field-error" : "";
    const link = element("a", { href: cell.dataset.slide, target: "_blank" }, "See the slide");
    const start = { waiting: ["Cutting out the spots…"], ready: [link, " "] }[scan.state] ?? [];
    said.replaceChildren(...start, scan.message);
  }

  /** @param {Scan} scan */
  function pickers(scan) {
    const selects = SLOTS.map(([label, none], slot) => {
      const current = scan.images[slot];
      const select = element("select", { ariaLabel: `${label} of ${scan.array}`, title: current ?? label });
      select.append(new Option(none, ""), ...(current ? [new Option(current, current, true, true)] : []));
      // A large set has too many images to list in every row before anyone asks.
      const fill = () => {
        if (select.length <= 2)
          select.replaceChildren(
            select[0],
            ...images.map((name) => new Option(name, name, false, name === select.value)),
          );
      };
      if (images.length * rows.length < 2000) fill();
      else for (const type of ["focus", "pointerdown"]) select.addEventListener(type, fill);
      return select;
    });
    const captioned = selects.flatMap((select, slot) => [element("span", {}, SLOTS[slot][2]), select]);
    const group = element("div", { className: "pickers" }, ...captioned);
    group.addEventListener("change", () => {
      update({ method: "PATCH", json: { [scan.array]: selects.map(({ value }) => value).filter(Boolean) } });
    });
    return group;
  }

  update();
}

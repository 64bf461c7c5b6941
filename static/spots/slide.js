/** Shows a clicked cell's spots in their places on the slide: in the panel, and larger in a dialog. */

import { element, fitted, part } from "../viewer/dom.js";
import { placeOf } from "./details.js";

const SPOTS_ACROSS = 11; // in the panel's close-up

export class SlideView {
  element = element("div", { className: "slide-view", hidden: true });
  #closeUp = element("canvas", { role: "img", ariaLabel: "The spot among its neighbours" });
  #whole = element("canvas", { role: "img", ariaLabel: "The spot's place on the whole slide" });
  #caption = element("p", { className: "muted" });
  #choices = element("div", { className: "row" });
  #dialog = element("dialog", { className: "slide-dialog", ariaLabel: "The slide" });
  #image = new Image();
  /** @type {import("./details.js").Spot|null} */
  #spot = null;

  /** @param {import("./viewer.js").Address} address */
  constructor(address) {
    this.address = address;
    const enlarge = element("button", { type: "button", onclick: () => this.#enlarge() }, "Whole slide…");
    const pictures = element("figure", {}, this.#closeUp, this.#whole);
    this.element.append(
      pictures,
      this.#caption,
      element("div", { className: "row spread" }, this.#choices, enlarge),
    );
    part("viewer").append(this.#dialog);
    this.#image.addEventListener("load", () => this.#draw());
  }

  /** @param {import("./details.js").Spot[]} spots */
  show(spots) {
    const scanned = spots.filter(({ scan }) => scan);
    this.element.hidden = !scanned.length;
    const buttons = scanned.map((spot) => {
      const picture = element("img", { src: spot.scan.crop, alt: `${spot.array}, ${placeOf(spot)}` });
      return element("button", { type: "button", onclick: () => choose(spot) }, picture);
    });
    const choose = (spot) => {
      for (const [i, button] of buttons.entries()) button.ariaPressed = scanned[i] === spot;
      this.#choose(spot);
    };
    this.#choices.replaceChildren(...(buttons.length > 1 ? buttons : []));
    if (!scanned.length) return;
    choose(scanned[0]);
    if (this.element.checkVisibility()) this.element.scrollIntoView({ block: "nearest" });
  }

  #choose(spot) {
    this.#spot = spot;
    this.#caption.textContent = `${spot.array}: ${placeOf(spot)}${spot.swapped ? " (dye swap, as scanned)" : ""}`;
    const source = this.address("cell_slide", { slide: spot.scan.slide });
    if (this.#image.getAttribute("src") !== source) this.#image.src = source;
    this.#draw();
  }

  #draw() {
    const [near, far] = [fitted(this.#closeUp), fitted(this.#whole)];
    if (!near || !far) return;
    for (const context of [near, far]) context.reset();
    const image = this.#image;
    if (!image.complete || !image.naturalWidth) return; // rather nothing than the last array's slide
    const { centre, side } = this.#spot.scan;
    const zoom = near.canvas.width / (SPOTS_ACROSS * side);
    place(near, image, zoom, centre, centre, 0.7 * side * zoom);
    const fit = Math.min(far.canvas.width / image.naturalWidth, far.canvas.height / image.naturalHeight);
    place(far, image, fit, [image.naturalWidth / 2, image.naturalHeight / 2], centre, 4);
  }

  #enlarge() {
    const { centre, side } = this.#spot.scan;
    const image = element("img", { src: this.#image.src, alt: "The scan" });
    const ring = element("span", { className: "ring" });
    Object.assign(ring.style, { left: `${centre[0]}px`, top: `${centre[1]}px`, width: `${1.5 * side}px` });
    const close = element("button", { type: "button", onclick: () => this.#dialog.close() }, "Close");
    this.#dialog.replaceChildren(
      element("div", { className: "row spread" }, element("h2", {}, this.#caption.textContent), close),
      element("div", { className: "scan", tabIndex: 0, role: "region", ariaLabel: "The scan" }, image, ring),
    );
    this.#dialog.showModal();
    image.addEventListener("load", () => ring.scrollIntoView({ block: "center", inline: "center" }));
  }
}

/** Draws the image with its point `middle` in the canvas's middle, and rings its point `marked`. */
function place(context, image, zoom, middle, marked, radius) {
  const { width, height } = context.canvas;
  const [left, top] = [width / 2 - middle[0] * zoom, height / 2 - middle[1] * zoom];
  context.drawImage(image, left, top, image.naturalWidth * zoom, image.naturalHeight * zoom);
  Object.assign(context, { strokeStyle: "#fff", lineWidth: 2 });
  context.arc(left + marked[0] * zoom, top + marked[1] * zoom, radius, 0, 2 * Math.PI);
  context.stroke();
}

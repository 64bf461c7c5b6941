/** Wheel, drag and pinch on the map or on a strip beside it. A strip moves only its own axis. */

import { shares } from "./dom.js";

const DRAG_AFTER = 4; // pixels; less is a click
const LEAST_PINCH = 40; // pixels between two fingers along an axis, for that axis to zoom

/**
 * @typedef {{x: number, y: number}} Point shares of an element's width and height
 * @typedef {object} Handlers
 * @property {(point: Point, event: PointerEvent) => void} [click]
 * @property {(point: Point, event: PointerEvent) => (((to: Point) => void)|undefined)} [grab] may take over a drag
 */

/**
 * @param {HTMLElement} surface
 * @param {import("./model.js").Model} model
 * @param {import("./axis.js").Axis[]} axes
 * @param {Handlers} [handlers]
 */
export function attachGestures(surface, model, axes, { click, grab } = {}) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  let dragging = false;
  let takenOver;

  surface.addEventListener("wheel", (event) => wheel(event, surface, model, axes), { passive: false });

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    dragging = pointers.size > 1;
    takenOver = dragging ? undefined : grab?.(shares(event, surface), event);
  });

  surface.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    dragging ||= Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY) >= DRAG_AFTER;
    if (!dragging) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (takenOver) takenOver(shares(event, surface));
    else for (const axis of axes) follow(axis, surface, before, event, other);
    model.moved();
  });

  for (const type of ["pointerup", "pointercancel"]) {
    surface.addEventListener(type, (event) => {
      const wasDown = pointers.delete(event.pointerId);
      if (wasDown && !dragging && type === "pointerup") click?.(shares(event, surface), event);
    });
  }
}

/** Keeps the entries under each finger there. */
function follow(axis, surface, before, after, other) {
  const along = (event) => axis.along(shares(event, surface));
  const apart = (event) =>
    Math.abs(axis.along({ x: event.clientX - other.clientX, y: event.clientY - other.clientY }));
  if (other && Math.min(apart(before), apart(after)) >= LEAST_PINCH) {
    axis.zoom(apart(after) / apart(before), along(other));
  } else {
    axis.pan((along(before) - along(after)) / (other ? 2 : 1));
  }
}

function wheel(event, surface, model, axes) {
  event.preventDefault();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  // With Shift held, browsers report a wheel's turn as sideways.
  const sideways = !event.shiftKey && Math.abs(event.deltaX) > Math.abs(event.deltaY);
  const turn = (event.deltaY || event.deltaX) * unit;
  if (sideways) {
    if (axes.includes(model.arrays)) model.arrays.pan((event.deltaX * unit) / surface.clientWidth);
  } else {
    // A pinch on a trackpad arrives as small turns with Ctrl held.
    const factor = 2 ** (-turn / (event.ctrlKey ? 100 : 300));
    const point = shares(event, surface);
    for (const axis of wheeled(event, model, axes, factor)) axis.zoom(factor, axis.along(point));
  }
  model.moved();
}

function wheeled(event, model, axes, factor) {
  if (axes.length === 1) return axes;
  if (event.shiftKey) return [model.arrays];
  return event.altKey ? [model.genes] : model.axesToZoom(factor);
}

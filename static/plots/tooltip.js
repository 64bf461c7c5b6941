// The one tooltip that all plots share.

import { element, pointIn } from "./dom.js";

const tip = element("div", { className: "plot-tooltip", hidden: true, role: "status" });

/** The first line is the heading. @param {string[]} lines @param {number} x @param {number} y in the window */
export function showTooltip([heading, ...rest], x, y) {
  if (!tip.isConnected) (document.querySelector("main") ?? document.body).append(tip);
  tip.replaceChildren(element("strong", {}, heading), ...rest.map((line) => element("div", {}, line)));
  tip.hidden = false;
  const { width, height } = tip.getBoundingClientRect();
  tip.style.left = `${Math.max(4, x + width + 24 > innerWidth ? x - width - 12 : x + 12)}px`;
  tip.style.top = `${Math.max(4, y + height + 24 > innerHeight ? y - height - 12 : y + 12)}px`;
}

export function hideTooltip() {
  tip.hidden = true;
}

/**
 * Shows what `describe` says of the point under the pointer, if anything.
 * @param {Element} target @param {(x: number, y: number) => string[] | null | undefined} describe
 */
export function describeOnHover(target, describe) {
  target.addEventListener("pointermove", (event) => {
    const lines = describe(...pointIn(event, target));
    if (lines) showTooltip(lines, event.clientX, event.clientY);
    else hideTooltip();
  });
  target.addEventListener("pointerleave", hideTooltip);
}

addEventListener("scroll", hideTooltip, { capture: true, passive: true });
addEventListener("keydown", ({ key }) => key === "Escape" && hideTooltip());

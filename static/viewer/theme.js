/** The page's colours, for what is drawn on canvases. */

import { element } from "./dom.js";

/** @typedef {{line: string, accent: string, wash: string, hit: string}} Theme */

/** @param {HTMLElement} root @returns {Theme} */
export function readTheme(root) {
  // A token may be a colour function, which only a real property resolves.
  const probe = root.appendChild(element("span", { hidden: true }));
  const resolve = (name) => {
    probe.style.color = `var(--viewer-${name})`;
    return [name, getComputedStyle(probe).color];
  };
  const theme = Object.fromEntries(["line", "accent", "wash", "hit"].map(resolve));
  probe.remove();
  return theme;
}

// A directed graph whose nodes can be dragged and picked. An arrow activates, and a bar represses.

import { formatNumber, keepDrawn, pointIn, shape, shortened } from "../plots/dom.js";
import { legend } from "../plots/legend.js";
import { layOut } from "./layout.js";

/** @typedef {{from: number, to: number, score: number, effect: "activates" | "represses"}} Edge */

const HEIGHT = 540;
const MOST_NAMED = 120;
const COLOURS = { activates: "var(--plot-up)", represses: "var(--plot-down)" };

/**
 * @param {HTMLElement} container
 * @param {{edges: Edge[], name: (node: number) => string, onPick: (node: number) => void}} options
 * @returns {(picked: number | null) => void} dims all but a node and its neighbours
 */
export function graph(container, { edges, name, onPick }) {
  const targets = Map.groupBy(edges, ({ from }) => from);
  const nodes = [...new Set(edges.flatMap(({ from, to }) => [from, to]))];
  const radius = (node) => 4 + 1.8 * Math.sqrt(targets.get(node)?.length ?? 0);
  let [picked, dim] = [null, () => {}];

  keepDrawn(container, () => {
    const width = container.clientWidth;
    const places = layOut(nodes, edges, width, HEIGHT);
    const arrows = edges.map(({ from, to, score, effect }) =>
      shape(
        "path",
        { class: "edge", colour: COLOURS[effect], "stroke-width": 0.5 + 1.5 * score },
        shape("title", {}, `${name(from)} ${effect} ${name(to)}: ${formatNumber(score)}`),
      ),
    );
    const dots = nodes.map((node) =>
      dot(name(node), radius(node), nodes.length <= MOST_NAMED || radius(node) > 7),
    );
    const svg = shape(
      "svg",
      { width, height: HEIGHT, role: "group", "aria-label": "The network" },
      ...arrows,
      ...dots,
    );
    const place = () => {
      edges.forEach(({ from, to, effect }, i) => {
        arrows[i].setAttribute("d", arrow(places.get(from), places.get(to), radius(to), effect));
      });
      nodes.forEach((node, i) => {
        dots[i].setAttribute("transform", `translate(${places.get(node).x},${places.get(node).y})`);
      });
    };
    nodes.forEach((node, i) => {
      handle(
        dots[i],
        () => onPick(node),
        (event) => {
          const [x, y] = pointIn(event, svg);
          places.set(node, { x: Math.max(0, Math.min(width, x)), y: Math.max(0, Math.min(HEIGHT, y)) });
          place();
        },
      );
    });
    dim = () => {
      const touches = ({ from, to }) => picked === null || from === picked || to === picked;
      const near = new Set(edges.filter(touches).flatMap(({ from, to }) => [from, to]));
      for (const [i, edge] of edges.entries()) arrows[i].classList.toggle("dim", !touches(edge));
      for (const [i, node] of nodes.entries()) {
        dots[i].classList.toggle("dim", !near.has(node));
        dots[i].classList.toggle("near", picked !== null && near.has(node));
        dots[i].setAttribute("aria-pressed", node === picked);
      }
    };
    place();
    dim();
    container.replaceChildren(
      svg,
      legend(Object.entries(COLOURS).map(([name, colour]) => ({ name, colour }))),
    );
  });

  return (node) => {
    picked = node;
    dim();
  };
}

function dot(name, r, named) {
  const text = shape("text", { y: -r - 4, class: named ? "" : "minor" }, shortened(name, 18));
  return shape(
    "g",
    { class: "node", tabindex: 0, role: "button", "aria-label": name },
    shape("circle", { r }),
    text,
  );
}

/** A press that does not move is a pick. */
function handle(node, pick, drag) {
  let start = null;
  let dragged = false;
  node.addEventListener("pointerdown", (event) => {
    [start, dragged] = [event, false];
    node.setPointerCapture(event.pointerId);
  });
  node.addEventListener("pointermove", (event) => {
    if (!node.hasPointerCapture(event.pointerId)) return;
    dragged ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > 3;
    if (dragged) drag(event);
  });
  node.addEventListener("click", () => dragged || pick());
  node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pick();
  });
}

/** Set a little to one side, so that two nodes that regulate each other show both edges. */
function arrow(from, to, radius, effect) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [x, y] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const at = (back, aside) => `${to.x - x * back - y * (aside + 2)},${to.y - y * back + x * (aside + 2)}`;
  const tip = radius + 3;
  const head =
    effect === "represses"
      ? `M${at(tip, -5)}L${at(tip, 5)}`
      : `M${at(tip + 7, -4)}L${at(tip, 0)}L${at(tip + 7, 4)}`;
  return `M${at(length, 0)}L${at(tip, 0)}${head}`;
}

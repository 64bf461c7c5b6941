// Places a graph's nodes by forces (Fruchterman and Reingold 1991): edges pull, all nodes push apart.

const ROUNDS = 250;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * The same graph always gets the same picture.
 * @param {number[]} nodes @param {{from: number, to: number}[]} edges
 * @returns {Map<number, {x: number, y: number}>} within the width and height
 */
export function layOut(nodes, edges, width, height) {
  const points = nodes.map((_, i) => ({
    x: Math.sqrt(i) * Math.cos(i * GOLDEN_ANGLE),
    y: Math.sqrt(i) * Math.sin(i * GOLDEN_ANGLE),
    dx: 0,
    dy: 0,
  }));
  const places = new Map(nodes.map((node, i) => [node, points[i]]));
  const rounds = Math.min(ROUNDS, Math.ceil(3e7 / points.length ** 2));
  for (let round = 0; round < rounds; round++) {
    // A pull to the middle keeps unconnected parts in view.
    for (const point of points) [point.dx, point.dy] = [-0.6 * point.x * (height / width), -0.6 * point.y];
    points.forEach((a, i) => {
      for (let j = 0; j < i; j++) push(a, points[j], 1 / Math.max(squared(a, points[j]), 1e-4));
    });
    for (const { from, to } of edges) {
      const [a, b] = [places.get(from), places.get(to)];
      push(a, b, -0.5 * Math.sqrt(squared(a, b)));
    }
    const longest = (1 - round / rounds) ** 2 * (1 + Math.sqrt(points.length) / 5);
    for (const point of points) {
      const share = Math.min(0.5, longest / (Math.hypot(point.dx, point.dy) || 1));
      point.x += share * point.dx;
      point.y += share * point.dy;
    }
  }
  stretch(points, "x", width, 60);
  stretch(points, "y", height, 28);
  return places;
}

const squared = (a, b) => (a.x - b.x) ** 2 + (a.y - b.y) ** 2;

function push(a, b, strength) {
  const dx = (a.x - b.x) * strength;
  const dy = (a.y - b.y) * strength;
  a.dx += dx;
  a.dy += dy;
  b.dx -= dx;
  b.dy -= dy;
}

function stretch(points, axis, size, margin) {
  const values = points.map((point) => point[axis]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  // A few nodes stay close together.
  const scale = Math.min((size - 2 * margin) / (high - low || 1), 110);
  for (const point of points) point[axis] = size / 2 + (point[axis] - (low + high) / 2) * scale;
}

/** Numbers to pixels, by the tables and the rule of analysis/render/palettes.py. */

const STEPS = 127;
const MISSING = 255;

/** A colour such as "#ff0000" as a canvas stores it. @param {string} hex */
export function pixel(hex) {
  const rgb = parseInt(hex.slice(1), 16);
  return (0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16)) >>> 0;
}

export class Colours {
  /** @param {string[]} palette from low to high @param {string} grey @param {number} contrast */
  constructor(palette, grey, contrast) {
    Object.assign(this, { palette, grey, contrast });
    this.key = `${palette[0]} ${palette.at(-1)} ${grey} ${contrast}`;
    this.table = Uint32Array.from([...palette, grey], pixel);
  }

  /** Each value's place in the table. @param {import("./tiles.js").Tile} tile */
  indices(tile) {
    const { contrast } = this;
    tile.indices ??= new Uint8Array(tile.values.length);
    const { values, indices } = tile;
    if (tile.contrast === contrast) return indices;
    for (let i = 0; i < values.length; i++) {
      const share = Math.max(-1, Math.min(1, values[i] / contrast));
      indices[i] = Number.isNaN(share) ? MISSING : share * STEPS + (STEPS + 0.5);
    }
    tile.contrast = contrast;
    return indices;
  }
}

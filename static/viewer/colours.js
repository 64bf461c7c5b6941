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

  /** @param {import("./tiles.js").Tile} tile */
  of(tile) {
    const { table, contrast } = this;
    const { values } = tile;
    const pixels = (tile.pixels ??= new Uint32Array(values.length));
    if (tile.colours === this.key) return pixels;
    for (let i = 0; i < values.length; i++) {
      const share = Math.max(-1, Math.min(1, values[i] / contrast));
      pixels[i] = table[Number.isNaN(share) ? MISSING : Math.floor(share * STEPS + (STEPS + 0.5))];
    }
    tile.colours = this.key;
    return pixels;
  }
}

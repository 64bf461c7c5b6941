/** Links out to the database that an id belongs to, told from its shape. */

const NCBI = "https://www.ncbi.nlm.nih.gov/gene/";

/** @type {[RegExp, string, (id: string) => string][]} */
const DATABASES = [
  [
    /^(Y[A-P][LR]\d{3}[WC](-[A-Z])?|Q0\d{3}|S\d{9})$/i,
    "SGD",
    (id) => `https://www.yeastgenome.org/locus/${id.toUpperCase()}`,
  ],
  [
    /^(ENS[A-Z]*[GTP]\d{11}(\.\d+)?|FBgn\d{7}|WBGene\d{8})$/,
    "Ensembl",
    (id) => `https://www.ensembl.org/id/${id.split(".")[0]}`,
  ],
  [/^[1-9]\d*$/, "NCBI Gene", (id) => NCBI + id],
];

/**
 * A bare number is as often a spot or a row as an Entrez id, so a better id among the annotations comes first.
 * @param {string} id
 * @param {string[]} annotations
 * @returns {{name: string, url: string}}
 */
export function linkOut(id, annotations) {
  const leadingWords = annotations
    .map((text) => text.trim().split(/\s/, 1)[0])
    .filter((word) => /\D/.test(word));
  for (const [shape, name, url] of DATABASES) {
    const known = [id, ...leadingWords].find((word) => shape.test(word));
    if (known) return { name, url: url(known) };
  }
  return { name: "NCBI Gene", url: `${NCBI}?term=${encodeURIComponent(id.toWellFormed())}` };
}

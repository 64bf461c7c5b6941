"""The motif search's result files, and searching a finished result for a typed word."""

from pathlib import Path
from typing import Any

import numpy as np

from analysis.annotation.enrichment import SIGNIFICANT
from analysis.annotation.known import Known
from analysis.annotation.motifs import Motif, consensus, merge_words, weight_matrix
from analysis.annotation.reading import read_reference
from analysis.annotation.results import draw_list, load_references, maps_of, write_findings
from analysis.annotation.tails import log_tails
from analysis.annotation.upstream import Sequences
from analysis.annotation.words import Words, find_sites, score_words
from analysis.formats import write_table
from analysis.methods.method import Run
from analysis.methods.motifs import MotifParams
from analysis.store import map_array

_COLUMNS = ("consensus", "genes", "p", "q", "list_size", "background_genes", "background_size")
_KNOWN_COLUMNS = ("known", "known_name", "known_similarity")
_SITE_COLUMNS = ("word", "gene", "position", "strand")


def write_motifs(run: Run, params: MotifParams) -> list[str]:
    run.progress("Reading the references", None)
    inputs = dict(run.inputs)
    if "gff" in inputs:
        inputs["sequences"] = read_reference([inputs["sequences"], inputs["gff"]])
    references = load_references(inputs)
    upstream = references["sequences"].need("sequences")
    known = references["known"].need("known") if "known" in references else None
    has_sequence = np.diff(upstream.sequences.starts) > 0
    drawing = draw_list(run, upstream.genes, has_sequence, maps_of(references, "sequences"), "sequenced")
    listed, background = (
        upstream.sequences.take(g, params.upstream) for g in (drawing.genes, drawing.background)
    )
    _keep(run.folder, listed=listed, background=background)

    run.progress("Counting words", None)
    words = score_words(listed, background)
    run.progress("Merging words into motifs", None)
    motifs = [
        _described(motif, words, listed, len(background), known) for motif in merge_words(words, listed)
    ]
    typed = [search_word(run.folder, params.word)] if params.word else []
    _write_tables(run.folder, motifs, typed, [ids[0] for ids in drawing.ids], bool(known))
    lengths = np.diff(listed.starts).tolist()
    findings = {"motifs": motifs, "typed": typed, "tested": len(words.q), "lengths": lengths}
    findings["significant"] = sum(motif["q"] < SIGNIFICANT for motif in motifs)
    notes = write_findings(run.folder, references, upstream.genes, drawing, **findings)
    headline = (
        f"Best motif: {motifs[0]['consensus']}." if findings["significant"] else "No motif is enriched."
    )
    return [headline, *notes, f"{len(words.q):,} words were tried. A motif's consensus is its best word."]


def search_word(result: Path, word: str) -> dict[str, Any]:
    """One IUPAC word in a result's list and background. It is a single test, so there is no q."""
    listed, background = (
        Sequences(*(map_array(result / "view" / f"{name}.{part}.npy") for part in ("starts", "bases")))
        for name in ("listed", "background")
    )
    hits, size = (len(np.unique(find_sites(each, word).rows)) for each in (listed, background))
    log_p = log_tails(np.array([hits]), len(listed), np.array([size]), len(background))[0]
    return _word(word, listed, hits, size, len(background), log_p)


def _keep(folder: Path, **kept: Sequences) -> None:
    """A result holds its own sequences, so that it can be searched after its reference is gone."""
    for name, sequences in kept.items():
        np.save(folder / "view" / f"{name}.starts.npy", sequences.starts)
        np.save(folder / "view" / f"{name}.bases.npy", sequences.bases)


def _word(word: str, listed: Sequences, hits: int, size: int, total: int, log_p: float) -> dict[str, Any]:
    rows, places, reverse = find_sites(listed, word)
    return {
        "consensus": word,
        "genes": int(hits),
        "list_size": len(listed),
        "background_genes": int(size),
        "background_size": total,
        "p": float(np.exp(log_p)),
        # The gene, the site's first base (−1 is next to the gene), and 1 for the other strand.
        "sites": np.column_stack((rows, places - listed.starts[rows + 1], reverse)).tolist(),
    }


def _described(
    motif: Motif, words: Words, listed: Sequences, total: int, known: Known | None
) -> dict[str, Any]:
    shares, row = weight_matrix(motif, listed), motif.row
    described = _word(motif.word, listed, words.hits[row], words.sizes[row], total, words.log_p[row])
    described |= {"q": motif.q, "words": motif.words}
    described |= {"matrix_consensus": consensus(shares), "shares": shares.round(4).tolist()}
    if known:
        id, name, similarity, theirs = known.closest(shares)
        described |= dict(zip(_KNOWN_COLUMNS, (id, name, round(similarity, 3)), strict=True))
        described["known_shares"] = theirs.round(4).tolist()
    return described


def _write_tables(
    folder: Path, motifs: list[dict[str, Any]], typed: list[dict[str, Any]], ids: list[str], has_known: bool
) -> None:
    columns = {
        name: [motif[name] for motif in motifs]
        for name in (*_COLUMNS, "matrix_consensus") + _KNOWN_COLUMNS * has_known
    }
    write_table(columns | {"words": [",".join(motif["words"]) for motif in motifs]}, folder / "motifs.tsv")
    sites = [
        (found["consensus"], ids[gene], position, "reverse" if reverse else "forward")
        for found in motifs + typed
        for gene, position, reverse in found["sites"]
    ]
    write_table(
        {name: [site[at] for site in sites] for at, name in enumerate(_SITE_COLUMNS)}, folder / "sites.tsv"
    )
    for found in typed:
        counts = {name: [found[name]] for name in ("genes", "p", *_COLUMNS[4:])}
        write_table({"word": [found["consensus"]], **counts}, folder / "word.tsv")
    lines = ["MEME version 4", "", "ALPHABET= ACGT", "", "strands: + -"]
    for number, motif in enumerate(motifs, 1):
        lines += ["", f"MOTIF {number} {motif['consensus']}"]
        lines.append(
            f"letter-probability matrix: alength= 4 w= {len(motif['shares'])} nsites= {len(motif['sites'])}"
        )
        lines += [" ".join(f"{share:.4f}" for share in position) for position in motif["shares"]]
    (folder / "motifs.meme").write_text("\n".join(lines) + "\n", encoding="utf-8")

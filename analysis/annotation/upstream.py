"""The sequence before each gene: from a FASTA file of them, or cut from a genome by a GFF or GTF file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analysis.annotation.genes import ID, SYMBOL, SYNONYM, Genes
from analysis.annotation.text import Text
from analysis.dataset import Positions
from analysis.errors import InputError
from analysis.wording import listed

OTHER = 4  # the code of a base that is none of A, C, G and T, which are 0 to 3
LONGEST = 50_000  # bases; anything longer is a chromosome
_COMPACT_GENOME = 50_000_000  # bases; in a smaller genome, genes lie close together
_LETTERS = b"ACGTUNRYSWKMBDHVX.-"
_CODES = bytes.maketrans(_LETTERS + _LETTERS.lower(), 2 * bytes([0, 1, 2, 3, 3, *[OTHER] * 14]))
_COMPLEMENT = bytes.maketrans(bytes(range(4)), bytes(range(3, -1, -1)))
_ADDED_TO_ID = (
    r"^[A-Za-z]+\d+_([a-z]+Gene|ncbiRefSeq[A-Za-z]*)_|_up_\d+_.*|::.*|\([-+]\)$"  # by UCSC and bedtools
)
_NO_BASE = re.compile(rb"(?i)[^%s\s]" % re.escape(_LETTERS))

Bases = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Sequences:
    starts: Positions  # sequence i is bases[starts[i]:starts[i + 1]], and ends where its gene begins
    bases: Bases

    @classmethod
    def of(cls, coded: Sequence[bytes]) -> Self:
        starts = np.cumsum([0, *map(len, coded)], dtype=np.int64)
        return cls(starts, np.frombuffer(bytearray().join(coded), np.uint8))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def take(self, rows: Positions, nearest: int | None = None) -> "Sequences":
        """These sequences, or only the `nearest` bases to each gene."""
        ends = self.starts[rows + 1]
        firsts = np.maximum(self.starts[rows], ends - (nearest or LONGEST))
        bases = self.bases.data
        return Sequences.of(
            [bases[a:b].tobytes() for a, b in zip(firsts.tolist(), ends.tolist(), strict=True)]
        )


@dataclass(frozen=True, eq=False)
class Upstream:
    genes: Genes
    sequences: Sequences


def read_upstream(fasta: Text) -> tuple[Upstream, list[str]]:
    found: dict[str, tuple[list[str], bytes]] = {}
    repeated = []
    for number, header, bases in _records(fasta):
        if len(bases) > LONGEST:
            problem = (
                f"{len(bases):,} bases are a chromosome, not one gene's. Give the genome's GFF file too."
            )
            raise fasta.refusal(number, problem)
        id, *names = re.split(r"[|\s]+", header)
        id = re.sub(_ADDED_TO_ID, "", id)
        if id in found:
            repeated.append(id)
        found.setdefault(id, (names, bases))
    seconds = pl.Series([names[0] if names else "" for names, _ in found.values()])
    # The second word of a header is a symbol in some files, and a place or a remark in others.
    are_symbols = 2 * seconds.n_unique() > len(seconds) and not seconds.str.contains(r"=|:\d+-").any()
    genes = Genes.of(pl.Series([*found]), [(SYMBOL, seconds)] if are_symbols else [])
    notes = [f"Only the first sequence of a repeated id is used: {listed(repeated)}."] if repeated else []
    return _checked(fasta, genes, [bases for _, bases in found.values()]), notes


def cut_upstream(genome: Text, features: Text) -> tuple[Upstream, list[str]]:
    places = _read_genes(features)
    by_chromosome = places.with_row_index("row").partition_by("chromosome", as_dict=True)
    cut, total, names = [b""] * len(places), 0, []
    for _, header, bases in _records(genome):
        total += len(bases)
        names.append(header.split()[0])
        here = by_chromosome.get((names[-1].lower().removeprefix("chr"),))
        for row, first, last, strand in [] if here is None else here["row", "first", "last", "strand"].rows():
            before, after = bases[max(first - 1001, 0) : first - 1], bases[last : last + 1000]
            cut[row] = after[::-1].translate(_COMPLEMENT) if strand == "-" else before
    if not any(cut):
        theirs = listed(places["chromosome"].unique(maintain_order=True).to_list(), 3)
        raise InputError(
            f"{features.name} places genes on {theirs}, but {genome.name} has {listed(names, 3)}."
        )
    length = 500 if total < _COMPACT_GENOME else 1000
    ranked = [(ID, places["entrez"]), (SYMBOL, places["symbol"]), (SYNONYM, places["synonyms"])]
    notes = [f"Upstream sequences are the {length:,} bases before each gene's start in {features.name}."]
    if missing := cut.count(b""):
        notes.append(f"Genes with no sequence in {genome.name}: {missing:,}.")
    return _checked(genome, Genes.of(places["id"], ranked), [bases[-length:] for bases in cut]), notes


def _checked(fasta: Text, genes: Genes, coded: list[bytes]) -> Upstream:
    if not any(coded) or not len(genes.keys):
        raise InputError(f"{fasta.name} holds no named sequences.")
    return Upstream(genes, Sequences.of(coded))


def _records(fasta: Text) -> Iterator[tuple[int, str, bytes]]:
    """The line, header and coded bases of each sequence. What comes before the first is passed over."""
    with fasta.path.open("rb") as stream:
        opened, header = 0, ""
        lines: list[bytes] = []
        for number, line in enumerate(stream, 1):
            if line.startswith(b">"):
                if opened:
                    yield opened, header, _coded(fasta, opened, lines)
                opened, header, lines = number, line[1:].decode(errors="replace").strip(), []
                if not header:
                    raise fasta.refusal(number, "this sequence has no name.")
            elif opened:
                lines.append(line)
        if opened:
            yield opened, header, _coded(fasta, opened, lines)


def _coded(fasta: Text, opened: int, lines: list[bytes]) -> bytes:
    letters = b"".join(lines)
    if letters.startswith(b"Sequence unavailable"):  # as BioMart says
        return b""
    if letters.translate(None, _LETTERS + _LETTERS.lower() + b" \t\r\n"):
        number, wrong = next(
            (n, hit[0]) for n, line in enumerate(lines, opened + 1) if (hit := _NO_BASE.search(line))
        )
        raise fasta.refusal(
            number, f"“{wrong.decode(errors='replace')}” is no base. The sequences must be DNA."
        )
    return letters.translate(_CODES, b" \t\r\n")


def _read_genes(features: Text) -> pl.DataFrame:
    """A row a gene. A GTF file with no lines for whole genes gives each the span of its exons."""
    line, cells = pl.col("line"), pl.col("line").str.split("\t")
    columns = {"chromosome": 0, "first": 3, "last": 4, "strand": 6, "attributes": 8}
    for kinds in (r"(ncRNA_)?gene", "exon|CDS"):
        lines = features.lines().filter(line.str.contains(rf"^[^#\t][^\t]*\t[^\t]*\t({kinds})\t"))
        rows = lines.select(
            "number", **{name: cells.list.get(at, null_on_oob=True) for name, at in columns.items()}
        )
        if len(found := rows.collect(engine="streaming")):
            return _placed(features, found)
    raise InputError(f"{features.name} has no lines of the type gene, exon or CDS.")


def _placed(features: Text, rows: pl.DataFrame) -> pl.DataFrame:
    def attribute(*keys: str) -> pl.Expr:
        return pl.coalesce(
            pl.col("attributes").str.extract(rf'(?:^|;)\s*{key}[= ]"?([^;"]+)') for key in keys
        )

    rows = rows.with_columns(
        pl.col("first", "last").cast(pl.Int64, strict=False),
        pl.col("chromosome").str.to_lowercase().str.strip_prefix("chr"),
        id=attribute("gene_id", "locus_tag", "ID", "Parent", "Name").str.replace("^gene[-:]", ""),
        entrez=pl.col("attributes").str.extract(r"GeneID:(\d+)"),
        symbol=attribute("gene", "gene_name", "Name"),
        synonyms=pl.concat_str(
            attribute("Name"), attribute("Alias", "gene_synonym"), separator=",", ignore_nulls=True
        ),
    )
    features.check(
        rows, pl.col("first").is_between(1, pl.col("last")), "columns 4 and 5 must be the start and the end."
    )
    features.check(rows, pl.col("id").is_not_null(), "column 9 must name the gene, by ID or gene_id.")
    # NCBI lists a gene again for each alternative haplotype, after the chromosome's own copy.
    rows = rows.filter(pl.col("chromosome") == pl.col("chromosome").first().over(pl.coalesce("entrez", "id")))
    return rows.group_by("id", maintain_order=True).agg(
        pl.col("first").min(),
        pl.col("last").max(),
        pl.col("chromosome", "strand", "entrez", "symbol").first(),
        pl.col("synonyms").first().str.split(","),
    )

"""References that come as tables: genes beside their terms, id maps and GEO platforms."""

from itertools import chain, filterfalse

import polars as pl

from analysis.annotation.cytobands import with_parents
from analysis.annotation.genes import SYNONYM, Genes, is_name, one_spelling
from analysis.annotation.gmt import NO_TERM, gmt_lines, looks_like_gmt, read_sets
from analysis.annotation.go import NEGATED
from analysis.annotation.headings import GENE_NAMES, Meaning, meaning_of
from analysis.annotation.id_map import IdMap, rank_of, split_names
from analysis.annotation.terms import TERM_IDS, Terms
from analysis.annotation.text import Text
from analysis.errors import InputError
from analysis.formats.layout import commented_header
from analysis.formats.table import Record, Table, find_header
from analysis.limits import Limits
from analysis.sheets.reading import table_sheet, unheaded_rows
from analysis.wording import listed

_IRREGULAR = r"""^#|(^|\t)("|'[-=+@])"""  # a remark, a quoted cell or a guarded formula
# Columns in which the name of a gene stands among other things: NCBI's and Affymetrix's.
_NAME_WITHIN = {
    "dbXrefs": r"(?:Ensembl|FLYBASE|WormBase|SGD|MGI|TAIR|Araport):([^|]+)",
    "gene_assignment": r"^[^/]* // (\S+) //",
}
_BARE_GO_ID = r"(^|/// )(\d{7}) // "  # as Affymetrix writes them
_ORTHOLOGUE = r"^K\d{5}$"  # KEGG's are terms, though few genes of one genome share one


def read_table(table: Table, limits: Limits, notes: list[str]) -> tuple[Terms | None, IdMap | None]:
    header = (None if table.is_geo else commented_header(table)) or find_header(table)
    headed = any(meaning_of(cell) in GENE_NAMES for cell in header.cells)
    if table.name.lower().endswith(".gmx") and len(table.head) > 1:
        return read_sets(table, zip(*unheaded_rows(table, limits), strict=True)), None
    if table.name.lower().endswith(".gmt") or (not headed and looks_like_gmt(table)):
        return read_sets(table, gmt_lines(table)), None
    frame = _read_cells(table, header, limits)
    frame = _unwrapped(frame) if headed else _with_headings(frame)
    termed = _term_columns(frame)
    named = [name for name in _meaning(frame, *GENE_NAMES) if name not in termed and _is_filled(frame[name])]
    if termed and len(named) == 1:
        frame = _a_gene_a_row(frame, named[0])
    named.sort(key=lambda name: GENE_NAMES.index(meaning_of(name)))  # the most particular leads an id map
    terms = _terms(frame, named, termed) if named and termed else None
    mapped = [*named, *_meaning(frame, "description")[:1]]
    id_map = IdMap.of({name: frame[name] for name in mapped}) if len(named) > 1 else None
    unfilled = [name for name in _meaning(frame, "term") if _is_unfilled(frame[name])]
    if unfilled and not terms:
        problem = f"{table.name} gives no gene a term: there is none under {listed(unfilled)}."
        if not id_map:
            raise InputError(f"{problem} Export the table again, with its terms.")
        notes.append(f"{problem} It serves as an id map only.")
    if not terms and not id_map:
        raise InputError(
            f"{table.place(header.line)}: the columns are {listed(header.cells)}. A reference needs one of "
            "genes (headed Gene, Symbol or Ensembl, say), and one of terms (headed Term) or of other names."
        )
    return terms, id_map


def _read_cells(table: Table, header: Record, limits: Limits) -> pl.DataFrame:
    """The makers' tables are long but regular, and are split ten times as fast as a sheet is read."""
    has_header = any(map(meaning_of, header.cells))
    names = [cell.strip() if has_header else str(at) for at, cell in enumerate(header.cells)]
    if table.separator == "\t" and not table.from_workbook and all(names) and len({*names}) == len(names):
        limits.check_cells(table.line_count, len(names))
        rows = (record for record in table.head if not _is_title(record.cells))
        first = header.next_line if has_header else next(rows, header).line
        lines = Text(table.name, table.path).lines().filter(pl.col("number") >= first).collect()["line"]
        cells = lines.str.split("\t")
        if len(lines) and (cells.list.len() == len(names)).all() and not lines.str.contains(_IRREGULAR).any():
            return pl.DataFrame({name: cells.list.get(at).str.strip_chars() for at, name in enumerate(names)})
    if not has_header:
        columns = zip(*filterfalse(_is_title, unheaded_rows(table, limits)), strict=True)
        return pl.DataFrame({str(at): cells for at, cells in enumerate(columns) if any(cells)})
    sheet = table_sheet(table, limits)
    return pl.DataFrame(dict(zip(sheet.columns, zip(*sheet.rows, strict=True), strict=True)))


def _is_title(cells: list[str]) -> bool:
    """A single word on its line is rather a gene without a term."""
    return " " in cells[0].strip() and not any(map(str.strip, cells[1:]))


def _is_unfilled(terms: pl.Series) -> bool:
    return terms.is_in(NO_TERM).all()


def _unwrapped(frame: pl.DataFrame) -> pl.DataFrame:
    names = [pl.col(c).str.extract(_NAME_WITHIN[c]).fill_null("") for c in frame.columns if c in _NAME_WITHIN]
    of_go = [column for column in frame.columns if column.startswith("Gene Ontology")]
    frame = frame.with_columns(*names, *(pl.col(c).str.replace_all(_BARE_GO_ID, "GO:${2} ") for c in of_go))
    if {"Entry", "Gene Names"} <= set(frame.columns):  # UniProt lists the symbol, then the other names
        others = pl.col("Gene Names").str.extract(" (.*)").fill_null("").str.replace_all(";? ", "|")
        frame = frame.with_columns(pl.col("Gene Names").str.extract(r"^([^\s;]*)"), Aliases=others)
    return frame.rename({"gene_assignment": "Assigned gene"}, strict=False)


def _a_gene_a_row(frame: pl.DataFrame, genes: str) -> pl.DataFrame:
    """A table with a row for each term lists its genes in one cell. Few names hold a comma (ARG5,6)."""
    if 2 * frame[genes].head(1000).str.contains("[,;]").sum() <= min(len(frame), 1000):
        return frame
    return frame.with_columns(pl.col(genes).str.extract_all(r"[^,;\s]+")).explode(genes).drop_nulls(genes)


def _with_headings(frame: pl.DataFrame) -> pl.DataFrame:
    """Where no heading speaks of genes, the content decides."""
    if frame.width < 2:
        return frame
    sources = _term_columns(frame)
    terms = [name for name, source in sources.items() if source == next(iter(sources.values()))]
    if not terms and frame.width == 2:
        pairs = frame.filter(~pl.any_horizontal(pl.all().is_in(NO_TERM)))  # gaps would pass for repeats
        fewer, more = sorted(pairs, key=pl.Series.n_unique)
        are_words = 2 * pairs[:, 1].str.contains(r"^[^/|;,]* \w").sum() > len(pairs)
        if pairs.is_empty() or pairs[:, 1].str.contains(_ORTHOLOGUE).all():
            terms = frame.columns[1:]
        elif fewer.n_unique() * 2 <= more.n_unique():
            terms = [fewer.name]
        elif not are_words:  # descriptions are no names
            return pl.DataFrame({"Gene ID": frame[:, 0], "Symbol": frame[:, 1]})
    if len(terms) in (0, frame.width):
        return frame
    gene, *rest = (name for name in frame.columns if name not in terms)
    if rest and frame.columns[0] in terms and 2 * frame[gene].str.contains(r"\w \w").sum() > len(frame):
        gene, rest[0] = rest[0], gene  # a term, its name and a gene, as in a GMT line
    count = frame[terms[0]].n_unique()
    worded = [name for name in rest if frame[name].str.contains(" ").any()]
    # A term has one name, unlike a gene's description or the evidence.
    titles = [name for name in worded if frame.n_unique([terms[0], name]) <= 1.1 * count]
    titles.sort(key=lambda name: frame[name].n_unique())
    return frame.select(
        pl.col(gene).alias("Gene"),
        pl.concat_str(terms, separator="|").alias("Term"),
        *(pl.col(name).alias("Term name") for name in titles[-1:]),
    )


def _meaning(frame: pl.DataFrame, *meanings: Meaning) -> list[str]:
    return [name for name in frame.columns if meaning_of(name) in meanings]


def _is_filled(column: pl.Series) -> bool:
    return column.to_frame().select(is_name(pl.first()).any()).item()


def _term_columns(frame: pl.DataFrame) -> dict[str, str]:
    """With each one's source: those that hold well-known ids, else the one that is headed as terms."""
    found = {}
    for column in frame.drop(_meaning(frame, *GENE_NAMES)):
        filled = ((column.str.len_bytes() > 1) & ~column.is_in(NO_TERM)).arg_true()
        cells = column.gather(filled.gather_every(len(filled) // 2000 + 1))
        for source, ids in TERM_IDS.items():
            if 2 * cells.str.contains(rf"(?:^|\[)(?:{ids})\b").sum() > len(cells):
                found[column.name] = source
    headed = [*_meaning(frame, "term"), *_meaning(frame, "term name")]
    headed.sort(key=lambda name: _is_unfilled(frame[name]))
    if not headed and frame.width == 2 and len(_meaning(frame, *GENE_NAMES)) == 1:
        headed = [name for name in frame.columns if meaning_of(name) not in GENE_NAMES]
    return found or dict.fromkeys(headed[:1], "gene set")


def _terms(frame: pl.DataFrame, named: list[str], termed: dict[str, str]) -> Terms | None:
    # Terms belong to genes, not to probes: those find their genes through the table's id map.
    of_genes = [name for name in named if meaning_of(name) != "probe"]
    key = next((name for name in of_genes if rank_of(name) != SYNONYM), named[0])
    stand_ins = [pl.col(name) for name in (key, *of_genes) if name == key or rank_of(name) != SYNONYM]
    rows = frame.with_columns(pl.coalesce(pl.when(is_name(name)).then(name) for name in stand_ins))
    rows = rows.filter(pl.col(key).is_not_null(), ~pl.col(key).str.contains("///", literal=True))
    rows = rows.with_columns(one_spelling(pl.col(key)).alias(key))
    stated = rows.filter(
        True, *(~pl.col(name).str.contains(NEGATED) for name in _meaning(frame, "qualifier"))
    )
    titles = [
        name for name in chain(_meaning(frame, "term name"), _meaning(frame, "term")) if name not in termed
    ]
    title = titles[0] if titles and len(termed) == 1 else None
    pairs = pl.concat([_pairs(stated, key, column, source, title) for column, source in termed.items()])
    if pairs.is_empty():
        return None
    rows = rows.unique([*dict.fromkeys((key, *of_genes))], maintain_order=True)
    names = [(rank_of(name), rows[name]) for name in of_genes if name != key]
    names = [(rank, split_names(cells) if rank == SYNONYM else cells) for rank, cells in names]
    return Terms.of(Genes.of(rows[key], names), pairs)


def _pairs(rows: pl.DataFrame, key: str, column: str, source: str, title: str | None) -> pl.DataFrame:
    term, name = pl.col("term"), pl.col("name")
    pairs = rows.select(gene=pl.col(key), term=pl.col(column), name=pl.col(title) if title else pl.lit(""))
    if source == "gene set":
        several = term.str.replace_all(r"///|;", "|").str.split("|")
    elif source == "cytoband":
        several = term.str.replace_all(r"///|[;,]| and ", "|").str.split("|")
    else:
        several = term.str.extract_all(TERM_IDS[source])
    pairs = pairs.with_columns(term=several).with_columns(name=pl.when(term.list.len() == 1).then(name))
    pairs = pairs.explode("term").with_columns(term.str.strip_chars()).filter(~term.is_in(NO_TERM))
    if source == "cytoband":
        bands = term.replace_strict(with_parents(pairs["term"].unique()), return_dtype=pl.List(pl.String))
        pairs = pairs.with_columns(term=bands, name=pl.lit("")).explode("term").drop_nulls("term")
    return pairs.with_columns(
        name=pl.when(~name.is_in(NO_TERM)).then(name).otherwise(term), source=pl.lit(source)
    )

"""Sample sheets, gene annotation tables and gene lists."""

from analysis.sheets.matching import Attachment, attach
from analysis.sheets.reading import parse_gene_list, read_gene_list, read_sheet
from analysis.sheets.sheet import Sheet

__all__ = ["Attachment", "Sheet", "attach", "parse_gene_list", "read_gene_list", "read_sheet"]

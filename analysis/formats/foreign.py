"""Files that hold no matrix: what each is, and what to upload instead."""

import re

_TABLE = "Upload the table itself, as tab-separated text, CSV or an Excel workbook."
_COUNT = "Count the reads of each gene first (featureCounts, HTSeq, STAR or salmon) and upload the counts."
_SPOTS = "It holds the spots of one array: open it with the others as two-colour arrays (concolor spots)."
_IMAGE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|RIFF....WEBP"
_EXPORT = "Export the expression matrix as text (write.csv in R, to_csv in pandas) and upload that."
_SUMMARISE = "Summarise the arrays first (with RMA, say) and upload the matrix, or GEO's series matrix file."

_KINDS = [
    (
        rb"\[CEL\]|@\0\0\0\x04\0\0\0|;\x01\0\0\0",
        f"an Affymetrix CEL file, of one array's raw probes. {_SUMMARISE}",
    ),
    (rb"IDAT\x01?[\0\x03]", f"an Illumina IDAT file, of one array's raw beads. {_SUMMARISE}"),
    (rb"@[^\n]*\n[ACGTUNacgtun.]+\r?(\n\+|\Z)", f"a FASTQ file of raw reads. {_COUNT}"),
    (rb"BAM\x01|CRAM[\x01-\x04]|@(HD\tVN|SQ\tSN):", f"a BAM, CRAM or SAM file of aligned reads. {_COUNT}"),
    (rb">[^\n]*\n[A-Za-z*]+\r?(\n|\Z)", "a FASTA file of sequences. Upload a table of genes by samples."),
    (rb"##fileformat=VCF", "a VCF file of variants. Upload a table of genes by samples."),
    (
        rb"##gff-version|#!genome-build|!gaf-version|format-version: 1|([^\t\n]*\t){8}gene_id \"",
        "a genome or ontology annotation, with no measurements. Upload a table of genes by samples.",
    ),
    (rb"!gp(ad?|i)-version", "a GPAD or GPI file of the Gene Ontology. Upload a table of genes by samples."),
    (rb"%%MatrixMarket", f"a sparse Matrix Market file, without gene or sample names. {_EXPORT}"),
    (rb"%PDF-", f"a PDF document. {_TABLE}"),
    (_IMAGE, f"an image. A scan goes with its scanner file, as a two-colour array. {_TABLE}"),
    (rb'(\xef\xbb\xbf)?"?ATF"?[\s,;]+"?1', f"a GenePix results or array list file. {_SPOTS}"),
    (rb"TYPE\t[^\n]*(\nFEPARAMS|\Z)", f"an Agilent Feature Extraction file. {_SPOTS}"),
    (rb'"?!Exptid=', f"a Stanford Microarray Database file. {_SPOTS}"),
    (rb"HEADER\tSPOT\tGRID", f"a ScanAlyze file. {_SPOTS}"),
    (rb'[^\n]*grid\.r"?\s+"?grid\.c"?\s+"?spot\.r', f"output of the program Spot. {_SPOTS}"),
    (rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]", f"an R data file. {_EXPORT}"),
    (rb"\x89HDF|PAR1.?\x15|MATLAB 5|\x93NUMPY", f"an HDF5, Parquet, MATLAB or NumPy file. {_EXPORT}"),
    (rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", "a 7z, RAR or Zstandard archive. Use zip or gzip instead."),
    (rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table|svg)", f"a web page or XML document. {_TABLE}"),
    (rb"\{\\rtf", f"a formatted (RTF) document. {_TABLE}"),
    (rb'\s*(\{\s*"|\[\s*[{\[])', f"a JSON document. {_TABLE}"),
    (rb"version https://git-lfs", "a Git LFS pointer to a file. Download the file itself and upload that."),
    (
        rb"(?!\xff\xfe|\xfe\xff)[^\0]*\0",
        f"not text (it holds NUL bytes), nor any other format that Concolor reads. {_TABLE}",
    ),
]


def what_else(start: bytes) -> str | None:
    """Completes "The file is …" for a file that starts this way, unless it may be a table."""
    return next((what for pattern, what in _KINDS if re.match(pattern, start, re.DOTALL)), None)


def is_image(start: bytes) -> bool:
    return bool(re.match(_IMAGE, start, re.DOTALL))


def is_scanner_file(start: bytes) -> bool:
    return (what_else(start) or "").endswith(_SPOTS)

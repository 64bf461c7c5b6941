"""Where the makers of the model organisms' references publish them."""

from typing import NamedTuple

_GO = "https://current.geneontology.org"
_NCBI = "https://ftp.ncbi.nlm.nih.gov"
_UNIPROT = "https://rest.uniprot.org/uniprotkb/stream"
_JASPAR = "https://jaspar.elixir.no/download/data/2024/CORE"
_REACTOME = "https://reactome.org/download/current/ReactomePathways.gmt.zip"


class Organism(NamedTuple):
    taxon: int
    gaf: str
    gene_info: str
    assembly: str  # in RefSeq
    jaspar_group: str


class Source(NamedTuple):
    title: str
    files: dict[str, str]  # the address of each file, by the name to keep it under


ORGANISMS = {
    "yeast": Organism(559292, "YEAST-mod", "Fungi/Saccharomyces_cerevisiae", "GCF_000146045.2_R64", "fungi"),
    "human": Organism(
        9606, "HUMAN-uniprot", "Mammalia/Homo_sapiens", "GCF_000001405.40_GRCh38.p14", "vertebrates"
    ),
    "mouse": Organism(10090, "MOUSE-mod", "Mammalia/Mus_musculus", "GCF_000001635.27_GRCm39", "vertebrates"),
    "fly": Organism(
        7227,
        "DROME-mod",
        "Invertebrates/Drosophila_melanogaster",
        "GCF_000001215.4_Release_6_plus_ISO1_MT",
        "insects",
    ),
    "worm": Organism(
        6239, "CAEEL-mod", "Invertebrates/Caenorhabditis_elegans", "GCF_000002985.6_WBcel235", "nematodes"
    ),
    "arabidopsis": Organism(
        3702, "ARATH-mod", "Plants/Arabidopsis_thaliana", "GCF_000001735.4_TAIR10.1", "plants"
    ),
}
PARTS = ("go", "genes", "domains", "pathways", "motifs", "sequences")


def sources_of(name: str) -> dict[str, Source]:
    """By part, the largest last."""
    taxon, gaf, gene_info, assembly, group = ORGANISMS[name]
    genome = (
        f"{_NCBI}/genomes/all/GCF/{assembly[4:7]}/{assembly[7:10]}/{assembly[10:13]}/{assembly}/{assembly}"
    )
    proteins = (
        f"{_UNIPROT}?compressed=true&format=tsv&fields=accession,gene_primary,gene_oln,xref_pfam"
        f"&query=organism_id:{taxon}"
    )
    sources = {
        "go": _source("Gene Ontology", f"{_GO}/annotations/gaf/{gaf}.gaf.gz", f"{_GO}/ontology/go-basic.obo"),
        "genes": _source("NCBI genes", f"{_NCBI}/gene/DATA/GENE_INFO/{gene_info}.gene_info.gz"),
        "domains": Source("Pfam domains", {f"uniprot_{taxon}_pfam.tsv.gz": proteins}),
        "pathways": _source("Reactome pathways", _REACTOME),
        "motifs": _source(
            "JASPAR motifs", f"{_JASPAR}/JASPAR2024_CORE_{group}_non-redundant_pfms_jaspar.txt"
        ),
        "sequences": _source("upstream sequences", f"{genome}_genomic.fna.gz", f"{genome}_genomic.gff.gz"),
    }
    return {part: source for part, source in sources.items() if part != "pathways" or name == "human"}


def _source(title: str, *addresses: str) -> Source:
    return Source(title, {address.rpartition("/")[2]: address for address in addresses})

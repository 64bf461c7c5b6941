"""What a column's heading says about it."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def words_of(heading: str) -> str:
    """Turns "adj.P.Val" into "adj p val", and "baseMean" into "base mean"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return re.sub(r"[\W_]+", " ", spaced).strip().lower()


ID_HEADING = _any_of(
    r"^(gene|probe|transcript|protein|feature|sample|row|time|name|clone|locus|spot|tag|mirna)s?(?![^a-z]*\d)",
    r"symbol|accession|ensembl|entrez|identifier|((?<!o)id|(?-i:oI[Dd]))$|^id[\W_]|orf$",
)

# The patterns below are matched against the whole of `words_of(heading)`.
ROW_NUMBER = _any_of(r"|x|v1|unnamed 0|n[or]?|s no|row( ?(number|no|num))?|index|line|(gene ?)?(sort|order)")
DESCRIPTION = _any_of(r"(gene )?(description|desc|title)")
PLACE = _any_of(r"(gene )?(chr|chrom|chromosome|strand)( name)?|seq ?names?|contig")

# Numbers that label a gene or describe its sequence.
ATTRIBUTE = _any_of(
    PLACE.pattern,
    r"(.* )?(entrez|ncbi|locus ?link|hgnc|omim|mgi|unigene|refseq|pubmed|taxon)( ?gene)?( ?(id|acc)s?)?",
    r"(gene|probe|probe ?set|transcript|clone|spot|feature|tax|protein|cluster|su|lu|u|g)? ?ids?",
    r"(gene ?)?(symbol|name|description|title|bio ?type)s?|genes?|orf|accession|alias|notes?|comments?",
    r"((total|merged) )?((gene|transcript|tx|exon|exonic|cds|eff|effective|feature|union|protein|sequence)"
    r" ?(length|len|size)|length|size(?= ))( (k?bp?|nt|aa))?",
    r"gc( ?(content|percent|pct))?|(percentage gene gc|mol weight).*|mw( k ?da)?",
    r"(n|num|number of|no of) (.* )?(sequences|peptides|proteins|exons|probes|transcripts)|.* ids",
    # Agilent's flags
    r"(.* )?[gr] is (well above bg|pos and signif|gene detected|saturated|found|feat \w+ ol)",
)
# The same, but "Start" or "Block 2" could name a sample, so the cells must be whole numbers too.
WHOLE_ATTRIBUTE = _any_of(
    r"((gene|tx|cds|chrom|chr|transcript|probe) ?)?(start|end|stop)( ?(pos|position))?( bp)?",
    r"pos|position|tss|coordinate|width|len|size|gi|rank|order|index|row|col|column|block|flags?",
    r"(spot|row|probe|feature|clone)( ?(number|no|num))?|cluster|module|partition|group|(unique )?peptides",
    r"copies|distance|weight|control type|probe uid",
)
# Of the headings here, those that name samples too: initials, a germinal centre, a frontal cortex.
ALSO_A_SAMPLE = _any_of(r"gc|mw|ids?|gi|cv|col|pos|(?!.*log)(.* )?fc( .*)?")
# Likewise among the statistics: total RNA, a standard diet.
SUMMARY_OR_SAMPLE = _any_of(r"total|sd|std|sem")
_CORNER = _any_of(ATTRIBUTE.pattern, r".* (ref|id)|(probe ?(set)?|reporter)s?( (name|identifier))?")
P_VALUE = _any_of(r"(.* )?p ?val(ue)?s?( .*)?")
# MAS5's comparisons: their NC is "no change", not "no call".
CHANGE_CALL = _any_of(r"(.* )?(change|diff call)")
TEST_RESULT = _any_of(
    r"(.* )?([pq] ?val(ue)?s?|p ?adj(usted)?|adj(usted)? ?p|fdr|fwer|lfdr|bonferroni|lfc ?se|pr f)( .*)?",
    r"(.* )?(base ?mean ?[ab]?|ave ?expr|std ?dev|stdev|std err(or)?|variance|statistic|[tf] ?(test|stat))"
    r"( .*)?",
    r"log ?cpm|a ?mean|signal to noise|max ?t|dispersion|(.* )?conf (lo|hi)",
    r"disp (gene est|fit|map)|max cooks|var obs|tech var|(\w+ )?sigma sq",
)
# These stand in for samples in a table that has none.
CONTRAST = _any_of(
    r"(.* )?((log ?(2|10)? ?)?fold ?change|log ?(2|10)? ?fc|l2?fc|fc(?! ?\d))( .*)?",
    r"(.* )?(mean|average|avg|median)( .*)?|sd|sem|std|cv|sum|total|(min|max)( count)?|(log ?2? ?)?ratio",
    r"row ?(sum|mean|var)s?",
)
# Statistics only in the company of others: samples are called A, B, C … too.
SHORT_STATISTIC = _any_of(r"[tbfzpqk]|lr|se|df|stat|score|z score|lods|diff|difference|significant")


# Numbers that describe a sample, in a table with a row for each.
SAMPLE_ATTRIBUTE = _any_of(r"age|sex|batch|group|class|label|cluster|time|day|dose|rep|replicate")
# The label of a row that describes the samples, even if it says the same of all.
SAMPLE_TRAIT = _any_of(
    SAMPLE_ATTRIBUTE.pattern,
    r"tissue|organ(ism)?|species|strain|genotype|gender|treatment|condition|platform|units?",
    r"(cell|sample) ?(type|line)|time ?point",
)

# These are matched against the start of a name as it is.
PROBE_NAME = re.compile(r".*_[as]t$|ILMN_|A_\d\d_P")
GENE_NAME = _any_of(PROBE_NAME.pattern, r"ENS[A-Z]*[GT]\d|Y[A-P][LR]\d{3}[WC]|AT\dG\d{5}|\S+ \(\d+\)$")
SEURAT_SHARE = re.compile(r"pct[._][12]$")  # PCT_1 is a sample
SAMPLE_NAME = re.compile(r"(GSM|[SED]RR|ACH-)\d|TCGA[-.]|GTEX[-.]")


def may_head_values(words: str) -> bool:
    """False for the headings of what describes a gene, and of a test's results."""
    others = (ATTRIBUTE, WHOLE_ATTRIBUTE, TEST_RESULT)
    return bool(ALSO_A_SAMPLE.fullmatch(words)) or not any(kind.fullmatch(words) for kind in others)


def is_corner(cell: str) -> bool:
    """Whether a row's first cell is blank or a heading for the ids, rather than a gene."""
    words = words_of(cell[:200])
    return not cell.strip() or (words != "gc" and bool(_CORNER.fullmatch(words)))  # GC is a gene too

"""Words for a form, where the name that suits a command line would not read well."""

from analysis.params import Option

_CHOICES = {
    "pearson": "Pearson correlation",
    "uncentered": "Uncentered correlation",
    "abs-pearson": "Absolute Pearson",
    "abs-uncentered": "Absolute uncentered",
    "spearman": "Spearman rank",
    "kendall": "Kendall's tau",
    "euclidean": "Euclidean distance",
    "manhattan": "Manhattan distance",
    "mean-square": "Mean square difference",
    "similar": "Alike neighbours",
    "input": "As in the file",
    "auto": "Automatic",
    "sd": "Standard deviation",
    "length": "Vector length",
    "pumadb": "As in PUMAdb",
    "genecluster": "As in GeneCluster",
    "tmm": "TMM",
    "z-score": "Z-score",
    "red-green": "Red and green",
    "blue-yellow": "Blue and yellow",
    "blue-white-red": "Blue, white and red",
}
_STEP_FIELDS = {
    ("arrays", "by"): "Choose by",
    ("arrays", "exclude"): "Leave these out",
    ("genes", "by"): "Look in",
    ("genes", "contains"): "Or containing",
    ("genes", "exclude"): "Leave these out",
    ("present", "percent"): "More than (%)",
    ("calls", "percent"): "More than (%)",
    ("level", "percent"): "In over (% of arrays)",
    ("level", "count"): "Or in at least (arrays)",
    ("level", "absolute"): "Ignore the sign",
    ("rank", "count"): "In at least (arrays)",
    ("deviation", "count"): "In at least (arrays)",
    ("collapse", "by"): "That share",
    ("collapse", "method"): "Into their",
    ("impute", "gene_missing"): "Gaps in a gene (%)",
    ("impute", "array_missing"): "Gaps in an array (%)",
    ("remove-batch", "keep"): "Groups to keep",
}
_BLANKS = {("arrays", "by"): "Name", ("genes", "by"): "Any column", ("collapse", "by"): "An id"}


def choice_label(choice: str) -> str:
    return _CHOICES.get(choice) or str(choice).replace("-", " ").replace("_", " ").capitalize()


def field_label(step: str, option: Option) -> str:
    # Left to itself, pydantic capitalises every word.
    is_automatic = option.title == option.name.replace("_", " ").title()
    return _STEP_FIELDS.get((step, option.name), option.title.capitalize() if is_automatic else option.title)


def blank_label(step: str, option: Option, has_choices: bool) -> str:
    return _BLANKS.get((step, option.name), "—" if has_choices else "No sheet yet")

"""The IUPAC letters for bases and choices of bases."""

from analysis.errors import InputError

BASES_OF = {
    **{base: base for base in "ACGT"},
    **{"R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT", "M": "AC"},
    **{"B": "CGT", "D": "AGT", "H": "ACT", "V": "ACG", "N": "ACGT"},
}
LETTER_OF = {bases: letter for letter, bases in BASES_OF.items()}
LONGEST_WORD = 60
_COMPLEMENT = str.maketrans("ACGTRYKMBDHV", "TGCAYRMKVHDB")


def reverse_complement(word: str) -> str:
    return word[::-1].translate(_COMPLEMENT)


def parse_word(typed: str) -> str:
    word = "".join(typed.upper().split()).replace("U", "T")
    if wrong := next((letter for letter in word if letter not in BASES_OF), None):
        raise InputError(f"{wrong!r} is no IUPAC letter (they are {''.join(BASES_OF)})")
    if len(word) - word.count("N") < 3 or len(word) > LONGEST_WORD:
        raise InputError(f"a word needs at least 3 letters other than N, and may have {LONGEST_WORD} in all")
    return word

"""GenePattern's CLS file: a class, or a number, for each array in the matrix's order."""

import re

from analysis.errors import InputError
from analysis.formats.upload import File
from analysis.wording import quoted

_START = re.compile(rb"(\xef\xbb\xbf)?\s*(\d+[ \t]+\d+[ \t]+1\s*[\r\n]#|#numeric\s)")


def is_cls(file: File) -> bool:
    return bool(_START.match(file.start))


def parse_cls(name: str, text: str) -> dict[str, list[str]]:
    first, *lines = (line.strip() for line in text.split("\n") if line.strip())
    if first == "#numeric":
        profiles = {
            title.lstrip("# "): line.split() for title, line in zip(lines[::2], lines[1::2], strict=False)
        }
        if len(lines) % 2 or len(set(map(len, profiles.values()))) != 1:
            raise InputError(f"{name} must give a name and then a line of numbers, as many each time.")
        return profiles
    classes, labels = lines[0].lstrip("#").split(), " ".join(lines[1:]).split()
    if first.split()[0].lstrip("0") != str(len(labels)):
        raise InputError(f"{name} promises {first.split()[0]} arrays, but gives a class for {len(labels)}.")
    used = list(dict.fromkeys(labels))
    if set(used) <= set(classes):
        return {"class": labels}
    # Numbers count the classes from 0. Any other labels take the names in the order that they first appear.
    numbered = [str(number) for number in range(len(classes))]
    named = dict(zip(numbered if set(used) <= set(numbered) else used, classes, strict=False))
    if unknown := [label for label in used if label not in named]:
        raise InputError(f"{name} names {len(classes)} classes, which leaves none for {quoted(unknown[0])}.")
    return {"class": [named[label] for label in labels]}

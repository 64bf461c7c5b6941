"""Which images are the scan of which array: told from the files' names, else from the arrays' headers."""

import re
from collections.abc import Iterable, Sequence

from analysis.spots.array import Header, stem_of

RED, GREEN = 0, 1
_CHANNELS = {
    RED: r"(?<!\d)(635|633|647|650)(nm)?(?!\d)|cy5|ch2(?!\d)|(?<![a-z])(red|r$)",
    GREEN: r"(?<!\d)(532|543|555|550)(nm)?(?!\d)|cy3|ch1(?!\d)|(?<![a-z])(green|g$)",
}


def channel_of(name: str) -> int | None:
    """By the last word that names one, since a slide's own number may be 635."""
    stem = stem_of(name).lower()
    found = [(m.start(), channel) for channel, sign in _CHANNELS.items() for m in re.finditer(sign, stem)]
    return max(found)[1] if found else None


def pair(headers: Sequence[Header], images: Iterable[str]) -> dict[str, list[str]]:
    """For each array's file: no image, one that holds both colours, or the red and the green one."""
    stems = {image: _plain(stem_of(image)) for image in images}
    names = {_plain(stem_of(header.file)) for header in headers}
    owners = {image: _owner(stem, names) for image, stem in stems.items()}
    pairs = {}
    for header in headers:
        own = _plain(stem_of(header.file))
        stated = [_plain(stem_of(name)) for name, _ in header.images] + [_plain(stem_of(header.jpeg))]
        # What bears another array's name is not this one's, whatever a stale header says.
        free = [image for image in stems if owners[image] in (None, own)]
        found = [image for image in free if stems[image] in stated] + [i for i in free if owners[i] == own]
        found = found or [image for image in free if _owner(stems[image], set(stated))]
        if not found and len(headers) == 1 and len(stems) <= 2:
            found = free
        pairs[header.file] = _best(header, list(dict.fromkeys(found)))
    return pairs


def stated_channel(header: Header, image: str) -> int | None:
    stated = [stem_of(name).lower() for name, _ in header.images]
    own = stem_of(image).lower()
    if stated.count(own) == 1:
        return stated.index(own)
    return channel_of(own.removeprefix(stem_of(header.file).lower()))


def _plain(stem: str) -> str:
    return re.sub(r"[\W_]+", " ", stem.lower()).strip()


def _owner(stem: str, names: set[str]) -> str | None:
    """The name that the stem is, alone or with words for a channel or a scan; "a 10" is never "a 1"'s."""
    extra = "|".join([*_CHANNELS.values(), r"\b(w[12]|scan|image|composite|rgb)\b"])
    starts = (stem[:end] for end in range(len(stem), 0, -1))
    bare = _plain(re.sub(extra, " ", stem))
    fitting = (name for name in starts if name in names and not re.sub(extra, "", stem[len(name) :]).strip())
    return next(fitting, bare if bare in names and bare else None)


def _best(header: Header, found: list[str]) -> list[str]:
    """Those in the array's own folder come first, and 16-bit TIFFs before pictures."""
    folder = header.file.rpartition("/")[0]
    found = [image for image in found if image.rpartition("/")[0] == folder] or found
    found.sort(key=lambda image: not re.search(r"(?i)\.tiff?$", image))
    channels = [stated_channel(header, image) for image in found]
    if RED in channels and GREEN in channels:
        return [found[channels.index(RED)], found[channels.index(GREEN)]]
    if len(found) == 2 and all(re.search(r"(?i)\.tiff?$", image) for image in found):
        return found[::-1] if channels[0] == GREEN or channels[1] == RED else found
    return [image for image, channel in zip(found, channels, strict=True) if channel is None][:1] or found[:1]

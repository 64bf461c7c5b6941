"""Makes a result again from its record, and says whether it came out the same."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from analysis import __version__
from analysis.errors import InputError
from analysis.formats.options import ReadOptions
from analysis.methods import METHODS
from analysis.methods.runner import Loaded
from analysis.provenance.exact import inner_checksums
from analysis.provenance.record import (
    RECORD_FORMAT,
    SHEET_OPTIONS,
    InputFile,
    Origin,
    Record,
    library_versions,
    plain_name,
)
from analysis.selection import Recipe
from analysis.wording import counted, listed, quoted
from concolor.actions import report_written, run_shown
from concolor.inputs import load_input, load_json, say
from concolor.outputs import new_results


def replay(given: argparse.Namespace) -> None:
    record = _read_record(given.record)
    # The recorded recipe is the one that was followed, so nothing more is left out of it.
    method = replace(METHODS[record.method], adapt_recipe=lambda recipe, scale: (recipe, ()))
    try:
        params, recipe = method.params.parse(record.params), Recipe.from_json(record.recipe)
        for origin in record.inputs.values():
            ReadOptions.parse(origin.reading_options)
    except InputError as error:
        raise InputError(
            f"{given.record}, from Concolor {record.version}, cannot be followed: {error}"
        ) from None
    files = [file for path in given.inputs for file in (_files_in(path) if path.is_dir() else [path])]
    found, changes = _match(record, files), _changed_versions(record)
    expected = record.checksums or _checksums_beside(record, given.record.parent)
    notes: list[str] = []
    with (
        new_results(given.output, given.overwrite, [given.record, *found.values()]) as folder,
        TemporaryDirectory(prefix="concolor-") as scratch,
    ):
        inputs = {}
        for declared in (each for each in method.inputs if each.name in record.inputs):
            origin = record.inputs[declared.name]
            paths, options = _as_recorded(origin, found, Path(scratch, declared.name))
            inputs[declared.name] = Loaded(load_input(declared, paths, options, notes).value, origin)
        made = run_shown(method, params, inputs, recipe, plain_name(record.file_stem), folder)
    report_written(made, notes, given.output)
    say(changes)
    print(_verdict(expected, made.checksums, bool(changes)))


def _read_record(path: Path) -> Record:
    content, refusal = load_json(path), f"{path} is not the record of a Concolor run"
    if (
        isinstance(content, dict)
        and isinstance(format := content.get("format"), int)
        and format > RECORD_FORMAT
    ):
        raise InputError(f"{path} was written by a newer Concolor. Upgrade to replay it.")
    try:
        record = Record.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its content"
        raise InputError(
            f"{refusal}: {place!r:.80} is {'missing' if first['type'] == 'missing' else 'wrong'}."
        ) from None
    if record.method not in METHODS:
        raise InputError(f"{refusal}: Concolor {__version__} has no method {record.method!r:.60}.")
    declared = {each.name: each for each in METHODS[record.method].inputs}
    for name in [*declared, *record.inputs]:
        origin = record.inputs.get(name)
        if name not in declared or (not origin.main_files if origin else declared[name].required):
            raise InputError(f"{refusal}: the input {name!r:.60} does not fit {record.method}.")
    return record


def _files_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("*")) if path.is_file()]


def _match(record: Record, paths: list[Path]) -> dict[str, Path]:
    """The file for each recorded checksum."""
    wanted = {file.sha256: (role, file) for role, origin in record.inputs.items() for file in origin.files}
    found = {InputFile.of(path).sha256: path for path in paths}
    if wanted.keys() - found.keys():
        found = {checksum: path for path in paths for checksum in inner_checksums(path)} | found
    used = {checksum: found[checksum] for checksum in wanted if checksum in found}
    unused, problems = [path for path in paths if path not in used.values()], []
    for role, file in (each for checksum, each in wanted.items() if checksum not in found):
        namesake = next((path for path in unused if path.name == file.name), None)
        what = f"{quoted(file.name)} ({role.replace('_', ' ')}, SHA-256 {file.sha256[:12]}…)"
        problems.append(
            f"{namesake} has changed: it is no longer {what}." if namesake else f"{what} is missing."
        )
        unused = [path for path in unused if path != namesake]
    if problems:
        more = [f"{len(problems) - 5:,} more are changed or missing."] * (len(problems) > 5)
        raise InputError(" ".join([*problems[:5], *more, *_advice(record, unused, found)]))
    return used


def _advice(record: Record, unused: list[Path], found: dict[str, Path]) -> Iterator[str]:
    """On the files that were given in vain, and on where the right ones are."""
    history = [event for origin in record.inputs.values() for event in origin.history]
    behind = {found.get(file.sha256) for event in history for file in event.files}
    if uploads := [str(path) for path in unused if path in behind]:
        yield f"The run began from what the portal made of {listed(uploads)}."
    if others := [str(path) for path in unused if path not in behind]:
        yield f"Changed, or not of this run: {listed(others)}."
    if history:
        yield "The result's Methods page offers the inputs."


def _as_recorded(
    origin: Origin, found: dict[str, Path], scratch: Path
) -> tuple[list[Path], argparse.Namespace]:
    """Links to the files under their former names, which can bear on how they are read; and the options."""
    links = []
    for at, file in enumerate(origin.files):
        source = found[file.sha256]
        folder = origin.folders[at] if at < len(origin.folders) else source.parent.name
        link = scratch / str(at) / plain_name(folder) / plain_name(file.name)
        link.parent.mkdir(parents=True)
        link.symlink_to(source.resolve())
        links.append(link)
    count = len(origin.main_files)
    sheets = dict.fromkeys(SHEET_OPTIONS) | dict(zip(origin.sheets, links[count:], strict=True))
    return links[:count], argparse.Namespace(**origin.reading_options, **sheets)


def _changed_versions(record: Record) -> list[str]:
    now = {"Concolor": __version__, **library_versions()}
    then = {"Concolor": record.version, **record.libraries}
    return [
        f"The version has changed: the record was made with {name} {version}, and this is {now[name]}."
        for name, version in then.items()
        if now.get(name, version) != version
    ]


def _checksums_beside(record: Record, folder: Path) -> dict[str, str]:
    """For a record that has none: those of its result files, if they still lie with it."""
    return {
        name: InputFile.of(path).sha256
        for name in record.files
        if (path := folder / plain_name(name)).is_file()
    }


def _verdict(expected: dict[str, str], made: dict[str, str], has_changed: bool) -> str:
    if not expected:
        return "The record has no checksums and its files are not beside it, so nothing could be compared."
    if differing := [name for name, checksum in expected.items() if made.get(name) != checksum]:
        cause = "The changed version" if has_changed else "Another kind of processor"
        raise InputError(
            f"The result was written, but {len(differing):,} of {counted(len(expected), 'file')} do not "
            f"match the record: {listed(differing)}. {cause} can cause that."
        )
    return f"The outputs match the record, byte for byte: {counted(len(expected), 'file')}."

"""Prints the speed table, as Markdown. Name parts to run only those: `python -m bench clustering`."""

import sys
from importlib import import_module

from bench.harness import Row

PARTS = (
    "clustering",
    "reading",
    "selection",
    "figures",
    "portal",
    "viewer",
    "patterns",
    "spots",
    "statistics",
    "annotation",
)


def line(row: Row) -> str:
    peers = ", ".join(f"{name} {value:.3g}" for name, value in row.peers.items())
    targets = [f"≥ {row.speedup:.3g}×"] if row.speedup else []
    targets += [f"≤ {row.limit:,.4g} {row.unit}"] if row.limit else []
    targets += [f"≥ {row.floor:,.4g} {row.unit}"] if row.floor else []
    verdict = ("met" if row.met else "**missed**") if targets else ""
    ratio = f"{row.ratio:.1f}×" if row.ratio else ""
    return (
        f"| {row.case} | {row.ours:,.4g} {row.unit} | {peers} | {ratio} | {', '.join(targets)} | {verdict} |"
    )


def main(parts: list[str]) -> None:
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"No such part: {', '.join(sorted(unknown))}. There are: {', '.join(PARTS)}.")
    for part in parts or PARTS:
        print(f"\n| {part.capitalize()} | Concolor | Peers | Ratio | Target | |\n|---|--:|---|--:|---|---|")
        for row in import_module(f"bench.{part}").rows():
            print(line(row), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

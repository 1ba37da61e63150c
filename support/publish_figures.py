#!/usr/bin/env python3
"""Rewrite the figures in README.md and docs/performance.md, and the chart, from benchmark results.

Only rows that were measured are published. A later file's row replaces an earlier one's.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

# The README's table: the work, its baseline, and the rows whose ratios it shows.
HEADLINE = [
    (
        "A game frame with a million entities, status effects, a hierarchy, an observer,"
        " a sorted group and an index",
        "EnTT, with hand-written equivalents",
        ["frame/lived_in"],
    ),
    (
        "Iterating 1,000; 100,000; 10 million entities",
        "plain arrays",
        ["iterate/each/1k", "iterate/each/100k", "iterate/each/10M"],
    ),
    ("Creating one by one; in bulk", "EnTT", ["create/one_by_one", "create/bulk"]),
    ("Destroying", "EnTT", ["destroy/random"]),
    ("`get` in random order", "an EnTT pool", ["get/random"]),
    (
        "Adding and removing a component; through commands, in random order",
        "an EnTT pool",
        ["add_remove/immediate", "add_remove/commands/shuffled"],
    ),
    (
        "Adding and removing with every feature in use",
        "our bare world",
        ["lived_in/everything/add_remove"],
    ),
    (
        "Compiling the program above at `-O0`: header-only; `tessera::compiled`",
        "EnTT",
        ["compile/header_only/O0", "compile/compiled/O0"],
    ),
]
CHARTED = [
    *(name for _, _, names in HEADLINE for name in names),
    "multiplex/six_jobs/4M",
    "add_remove/sparse_random",
    "add_remove/disable_enable",
    "temp_query/64_of_4096",
    "computed/sorted_group",
    "mirror/sync_time/runs_of_1000",
    "snapshot/capture",
    "snapshot/rollback",
    "threads/one_wide_system/2",
    "memory/entity",
]


@dataclass
class Row:
    """A row of the suite's own table, in its words."""

    cells: dict[str, str]
    is_quick: bool

    @property
    def misses(self) -> bool:
        return self.cells["Verdict"].lower().startswith("missed")

    @property
    def figure(self) -> str:
        text = self.cells["Ratio"] or self.cells["Tessera"]
        return f"**{text}**" if self.misses else text


def merge(files: list[Path]) -> dict[str, Any]:
    runs = [json.loads(file.read_text(encoding="utf-8")) for file in files]
    if len({(run["compiler"], run["flags"], run["cpu"]) for run in runs}) != 1:
        sys.exit("The results differ in compiler, flags or processor. Give runs of one build.")
    rows = {}
    for run in runs:
        is_quick = any("quick run" in note for note in run["notes"])
        for row in run["rows"]:
            if row["failure"]:
                sys.exit(f"{row['name']} failed its check: {row['failure']}")
            rows[row["name"]] = {**row, "quick": is_quick and row["unit"] == "seconds"}
    in_order = sorted(rows.values(), key=lambda row: row["name"].split("/")[0])
    return {**runs[-1], "rows": in_order}


def redraw(suite: Path, run: dict[str, Any], suffix: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "results.json"
        file.write_text(json.dumps(run), encoding="utf-8")
        subprocess.run([suite, "--redraw", file], check=True)
        return file.with_suffix(suffix).read_text(encoding="utf-8")


def rows_of(suite: Path, run: dict[str, Any]) -> dict[str, Row]:
    titles, _, *lines = (
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in redraw(suite, run, ".md").splitlines()
        if line.startswith("|")
    )
    return {
        row["name"]: Row(dict(zip(titles, cells, strict=True)), row["quick"])
        for row, cells in zip(run["rows"], lines, strict=True)
    }


def table(titles: list[str], text_columns: set[int], lines: list[list[str]]) -> str:
    rule = "".join("---|" if i in text_columns else "--:|" for i in range(len(titles)))
    head, *body = (f"| {' | '.join(cells)} |\n" for cells in [titles, *lines])
    return f"{head}|{rule}\n{''.join(body)}"


def headline(rows: dict[str, Row]) -> str:
    lines = [
        [work, baseline, "; ".join(rows[name].cells["Ratio"] for name in names)]
        for work, baseline, names in HEADLINE
    ]
    return table(["Work", "Baseline", "Ratio"], {0, 1}, lines)


def lived_in(rows: dict[str, Row]) -> str:
    """A line for each world, and a column for each operation."""
    names = [name.split("/") for name in rows if name.startswith("lived_in/")]
    operations = list(dict.fromkeys(parts[2] for parts in names))
    lines = []
    for world in dict.fromkeys(parts[1] for parts in names):
        found = [rows.get(f"lived_in/{world}/{operation}") for operation in operations]
        targets = dict.fromkeys(row.cells["Target"] for row in found if row)
        figures = [row.figure + "†" * row.is_quick if row else "" for row in found]
        lines.append([world, *figures, "; ".join(targets)])
    return table(["The world also has", *operations, "Targets"], {0}, lines)


def tally(compiler: str, rows: dict[str, Row]) -> str:
    met = sum(row.cells["Verdict"] == "met" for row in rows.values())
    missed = sum(row.misses for row in rows.values())
    return f"{compiler} meets {met} of the {met + missed} targets."


def everything(run: dict[str, Any], columns: dict[str, dict[str, Row]]) -> str:
    rows = columns[run["compiler"]]
    lines = []
    for name, row in rows.items():
        if name.startswith("lived_in/"):
            continue
        cells = row.cells
        cost = cells["Tessera"].split(" ±")[0]
        cost += "" if cells["Per"] == "entity" else f" per {cells['Per']}"
        figures = [
            each[name].figure + "†" * each[name].is_quick if name in each else ""
            for each in columns.values()
        ]
        lines.append([name, cells["Size"], cost, cells["Baseline"], *figures, cells["Target"]])
    entt = next(note for note in run["notes"] if note.startswith("EnTT"))
    paragraphs = [
        f"Measured with `./dev bench` on {run['date']}. Processor: {run['cpu']}. {entt}.\n",
        "**Bold** misses its target, before rounding. † marks a figure from a `--quick` run."
        " Costs are for one entity unless they say otherwise. "
        + " ".join(tally(compiler, each) for compiler, each in columns.items())
        + "\n",
        table(["Workload", "Size", "Our cost", "Baseline", *columns, "Target"], {0, 3}, lines),
        "### In a lived-in world\n",
        f"An operation's cost divided by its cost in a bare world, with {run['compiler']}.\n",
        lived_in(rows),
    ]
    return "\n".join(paragraphs)


def replace_figures(page: Path, name: str, figures: str) -> None:
    pattern = rf"(?s)(?<=<!-- figures: {name} -->\n).*?(?=<!-- end of figures -->)"
    text, count = re.subn(pattern, lambda _: f"\n{figures}\n", page.read_text(encoding="utf-8"))
    if count != 1:
        sys.exit(f"{page} needs one <!-- figures: {name} --> and an <!-- end of figures -->")
    page.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="files from ./dev bench --out")
    parser.add_argument("--clang", nargs="+", type=Path, help="results for a second column")
    parser.add_argument("--suite", type=Path, default=ROOT / "build/bench/benchmarks/tessera_bench")
    arguments = parser.parse_args()

    run = merge(arguments.results)
    rows = rows_of(arguments.suite, run)
    if missing := [name for name in CHARTED if name not in rows or not rows[name].cells["Ratio"]]:
        sys.exit(f"The results have no ratio for: {','.join(missing)}")
    columns = {run["compiler"]: rows}
    if arguments.clang:
        second = merge(arguments.clang)
        if second["compiler"] in columns:
            sys.exit("--clang needs results from another compiler")
        columns[second["compiler"]] = rows_of(arguments.suite, second)

    by_name = {row["name"]: row for row in run["rows"]}
    chart = redraw(arguments.suite, {**run, "rows": [by_name[name] for name in CHARTED]}, ".svg")
    replace_figures(ROOT / "README.md", "headline", headline(rows))
    replace_figures(ROOT / "docs/performance.md", "all", everything(run, columns))
    (ROOT / "docs/images/benchmarks.svg").write_text(chart, encoding="utf-8")


if __name__ == "__main__":
    main()

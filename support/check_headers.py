#!/usr/bin/env python3
"""Compile each header alone in the compiled mode, and each public one header-only.

usage: check_headers.py

Most of a header's cost is in the lower headers that it includes. So a few of those are
precompiled, and each check starts from the largest that its header includes anyway. That hides no
missing include, and check_layers.py refuses the cycles that would make the order matter.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from check_layers import LIBRARY_INCLUDE
from tidy import BUILD, HEADERS, ROOT, translation_units

PRECOMPILED = (
    "tessera/base/detail/buffer.hpp",
    "tessera/world/detail/world_state.hpp",
    "tessera/world/world.hpp",
    "tessera/query/query.hpp",
    "tessera/scene/relation.hpp",
    "tessera/snapshot/schema.hpp",
    "tessera/explorer/detail/catalogue.hpp",
)
MODES = ("compiled", "header_only")


@cache
def reached_from(header: str) -> frozenset[str]:
    text = (ROOT / "include" / header).read_text(encoding="utf-8")
    direct = [each for each in LIBRARY_INCLUDE.findall(text) if each.endswith(".hpp")]
    return frozenset(direct).union(*map(reached_from, direct))


def read_commands() -> dict[tuple[str, str], list[str]]:
    """The compiler and its flags, by mode and header."""
    translation_units()
    commands = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8")):
        for mode in MODES:
            source = Path(entry["file"])
            if source.is_relative_to(HEADERS / mode):
                header = source.relative_to(HEADERS / mode).with_suffix("").as_posix()
                words = shlex.split(entry["command"])
                commands[mode, header] = words[: words.index("-o")]
    return commands


def source_of(mode: str, header: str) -> str:
    return str(HEADERS / mode / f"{header}.cpp")


def compiles(words: list[str]) -> bool:
    result = subprocess.run(words, capture_output=True, encoding="utf-8", check=False)
    print(result.stdout + result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    commands = read_commands()
    flags = {mode: commands[mode, "tessera/core.hpp"] for mode in MODES}

    def precompile(mode: str, header: str) -> bool:
        output = f"{source_of(mode, header)}.pch"
        Path(output).parent.mkdir(parents=True, exist_ok=True)
        options = ["-fpch-instantiate-templates", "-o", output, "-x", "c++-header"]
        return compiles([*flags[mode], *options, source_of("compiled", header)])

    def check(mode: str, header: str) -> bool:
        words = [*commands[mode, header], "-fsyntax-only", source_of(mode, header)]
        usable = [each for each in PRECOMPILED if each in reached_from(header)]
        if usable and commands[mode, header] == flags[mode]:
            largest = max(usable, key=lambda each: len(reached_from(each)))
            words += ["-include-pch", f"{source_of(mode, largest)}.pch"]
        return compiles(words)

    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count() or 1)
    with ThreadPoolExecutor(jobs) as pool:
        bases = [(mode, header) for mode in MODES for header in PRECOMPILED]
        if not all([*pool.map(lambda each: precompile(*each), bases)]):
            return 1
        passed = [*pool.map(lambda each: check(*each), commands)]
    print(f"{len(passed)} checks, {passed.count(False)} failed")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Run clang-tidy over the given sources and headers, or over all of the project's code.

usage: tidy.py [FILE...]

It needs the clang-tidy that `.ci/run install` provides.
It uses every core, or as many as CMAKE_BUILD_PARALLEL_LEVEL says.
"""

import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "tidy"
HEADERS = BUILD / "tests" / "headers"
CLANG_TIDY = (
    Path(os.environ.get("TESSERA_DEPS_DIR") or ROOT / ".deps") / "clang-tidy/bin/clang-tidy"
)
# The library is checked in these: whole, and as the model test instantiates it. Elsewhere it counts
# as a system header, and is passed over.
LIBRARY_UNITS = (HEADERS, BUILD / "library", BUILD / "tests" / "CMakeFiles" / "test_model.dir")


def translation_units() -> set[Path]:
    subprocess.run(["cmake", "--preset", "tidy", "--log-level=WARNING"], cwd=ROOT, check=True)
    path = BUILD / "compile_commands.json"
    commands = {entry["file"]: entry for entry in json.loads(path.read_text(encoding="utf-8"))}
    # clang-tidy would check a file once for each target that it is in.
    (BUILD / "unique").mkdir(exist_ok=True)
    (BUILD / "unique" / path.name).write_text(json.dumps([*commands.values()]), encoding="utf-8")
    return {Path(file).resolve() for file in commands}


def whole_project(units: set[Path]) -> list[Path]:
    """Each file once, in as few units as possible: most of the cost is in the system headers."""
    unity = sorted(unit for unit in units if unit.parent.name == "Unity")
    joined = {
        Path(member).resolve()
        for unit in unity
        for member in re.findall(r'#include "(.+)"', unit.read_text(encoding="utf-8"))
    }
    sources = {
        source
        for folder in ("tests", "examples", "benchmarks")
        for source in (ROOT / folder).rglob("*.cpp")
        if source.parent.name != "compile_fail"
    }
    return [HEADERS / "all.cpp", *unity, *sorted(sources - joined)]


def unit_for(file: Path) -> Path:
    if not file.is_relative_to(ROOT / "include"):
        return file
    header = file.relative_to(ROOT / "include")
    if header.suffix == ".ipp":
        return BUILD / "library" / f"{header.parts[1]}.cpp"
    return HEADERS / "compiled" / f"{header}.cpp"


def tidy(unit: Path) -> tuple[bool, str]:
    start = time.monotonic()
    with_library = any(unit.is_relative_to(folder) for folder in LIBRARY_UNITS)
    result = subprocess.run(
        [
            str(CLANG_TIDY),
            "--quiet",
            f"-p={BUILD / 'unique'}",
            f"--config-file={ROOT / '.clang-tidy'}",
            "--extra-arg=-Wno-c2y-extensions",  # Catch2 uses __COUNTER__
            *([] if with_library else ["--extra-arg=--system-header-prefix=tessera/"]),
            str(unit),
        ],
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    report = f"{time.monotonic() - start:5.1f} s  {unit.relative_to(ROOT)}"
    if result.returncode == 0:
        return True, report
    return False, f"{report}\n{result.stdout}{result.stderr}"


def main() -> int:
    known = translation_units()
    asked = dict.fromkeys(unit_for(Path(file).resolve()) for file in sys.argv[1:])
    units = [*asked] or whole_project(known)
    clean = True
    for unit in units:
        if unit not in known:
            print(f"{unit} is neither a library header nor a source that a target compiles")
            clean = False
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count() or 1)
    with ThreadPoolExecutor(jobs) as pool:
        for passed, report in pool.map(tidy, (unit for unit in units if unit in known)):
            print(report, flush=True)
            clean &= passed
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())

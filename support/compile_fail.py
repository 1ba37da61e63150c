#!/usr/bin/env python3
"""Check that wrong code is refused with the right message.

usage: compile_fail.py SOURCE REPORT COMMAND...

The build runs this in place of the command, which compiles the source with -DCASE=0 and must
succeed. The report starts with "passed" if all is well.

For each `// expect N: PATTERN` the source must fail with CASE=N, and the compiler's output must
match the pattern. `// expect: PATTERN` is short for case 1.
"""

import os
import re
import subprocess
import sys
from pathlib import Path


def compile_case(command: list[str], case: int) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*(f"-DCASE={case}" if word == "-DCASE=0" else word for word in command), "-fsyntax-only"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env={**os.environ, "LC_ALL": "C"},
        encoding="utf-8",
        check=False,
    )


def try_case(source: Path, command: list[str], case: int, expected: list[str]) -> list[str]:
    """What is wrong with the compiler's answer to one case."""
    result = compile_case(command, case)
    if result.returncode == 0:
        return [f"case {case} compiled"]
    # The file's name often repeats the words of the message.
    output = result.stdout.replace(str(source), "<source>")
    return [
        f"case {case} does not say /{pattern}/:\n{output}"
        for pattern in expected
        if not re.search(pattern, output)
    ]


def problems_in(source: Path, command: list[str]) -> list[str]:
    text = source.read_text(encoding="utf-8")
    patterns: dict[int, list[str]] = {}
    for number, pattern in re.findall(r"// expect(?: (\d+))?: *(\S.*)", text):
        patterns.setdefault(int(number or 1), []).append(pattern.strip())
    if not patterns:
        return ["there is no `// expect: PATTERN` line"]

    cases = {int(number) for number in re.findall(r"CASE == (\d+)", text)}
    problems = [f"case {case} has no expectation" for case in sorted(cases - {0, *patterns})]

    for case, expected in patterns.items():
        # The first error is usually the expected one, and stopping there is quicker.
        if try_case(source, [*command, "-Wfatal-errors"], case, expected):
            problems += try_case(source, command, case, expected)
    return problems


def main() -> int:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    source, report, command = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]
    problems = [f"{source}: {problem}" for problem in problems_in(source, command)]
    report.write_text("\n".join(problems or ["passed"]) + "\n", encoding="utf-8")
    # Last, so that the build gets its object and its list of includes from this run.
    return subprocess.run(command, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())

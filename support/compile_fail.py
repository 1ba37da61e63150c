#!/usr/bin/env python3
"""Check that wrong code is refused with the right message.

usage: compile_fail.py SOURCE COMPILER [FLAG...]

The source must compile with CASE=0. For each `// expect N: PATTERN` it must fail with CASE=N, and
the compiler's output must match the pattern. `// expect: PATTERN` is short for case 1.
"""

import os
import re
import subprocess
import sys
from pathlib import Path


def compile_case(command: list[str], source: Path, case: int) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*command, "-fsyntax-only", f"-DCASE={case}", str(source)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env={**os.environ, "LC_ALL": "C"},
        encoding="utf-8",
        check=False,
    )


def problems_in(source: Path, command: list[str]) -> list[str]:
    text = source.read_text(encoding="utf-8")
    patterns: dict[int, list[str]] = {}
    for number, pattern in re.findall(r"// expect(?: (\d+))?: *(\S.*)", text):
        patterns.setdefault(int(number or 1), []).append(pattern.strip())
    if not patterns:
        return ["there is no `// expect: PATTERN` line"]

    cases = {int(number) for number in re.findall(r"CASE == (\d+)", text)}
    problems = [f"case {case} has no expectation" for case in sorted(cases - {0, *patterns})]

    control = compile_case(command, source, 0)
    if control.returncode != 0:
        return [*problems, f"it must compile with CASE=0:\n{control.stdout}"]

    for case, expected in patterns.items():
        result = compile_case(command, source, case)
        # The file's name often repeats the words of the message.
        output = result.stdout.replace(str(source), "<source>")
        if result.returncode == 0:
            problems.append(f"case {case} compiled")
        else:
            problems += [
                f"case {case} does not say /{pattern}/:\n{output}"
                for pattern in expected
                if not re.search(pattern, output)
            ]
    return problems


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    source = Path(sys.argv[1])
    problems = problems_in(source, sys.argv[2:])
    for problem in problems:
        print(f"{source}: {problem}")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())

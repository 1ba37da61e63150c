#!/usr/bin/env python3
"""Turn the C++ blocks of Markdown pages into programs, by the rules in docs/building.md.

usage: extract_docs.py OUTPUT_FOLDER PAGE...
"""

import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from generated import write_folder

STANDARD_HEADERS = (
    "algorithm array cassert cmath cstddef cstdint cstdio memory memory_resource optional span "
    "string string_view vector"
)
PRELUDE = (
    "#include <tessera/tessera.hpp>\n"
    + "".join(f"#include <{name}>\n" for name in STANDARD_HEADERS.split())
    + "namespace ts = tessera;\n"
)

BLOCK = re.compile(
    r"""
      ^[ ]*<!--[ ]hidden(?P<hidden_scope>[ ]file[ ]scope)?\n (?P<hidden>.*?) ^[ ]*-->
    | (?: (?P<scope>^[ ]*<!--[ ]file[ ]scope[ ]-->\s*?) | (?P<output>^<!--[ ]output[ ]-->\s*?) )?
      ^[ ]*(?P<fence>```+)(?P<language>[^\s`]*)[^\n]*\n (?P<shown>.*?) ^[ ]*(?P=fence)[ ]*$
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
INCLUDE = re.compile(r"^ *#include .*$", re.MULTILINE)
NEEDS = re.compile(r"^<!-- needs: (.*) -->$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    code: str
    file_scope: bool
    output: str | None = None

    @property
    def is_program(self) -> bool:
        return "int main(" in self.code

    def located(self, code: str) -> str:
        return f'#line {self.line} "{self.page.as_posix()}"\n{code}\n'


def blocks_of(page: Path, text: str) -> list[Block]:
    blocks: list[Block] = []
    for match in BLOCK.finditer(text):
        part = "shown" if match["hidden"] is None else "hidden"
        line = text.count("\n", 0, match.start(part)) + 1
        if match["output"]:
            if not blocks or not blocks[-1].is_program or blocks[-1].output is not None:
                sys.exit(f"{page}:{line - 1}: an output must follow a whole program")
            blocks[-1] = replace(blocks[-1], output=match["shown"])
        elif part == "hidden" or match["language"] == "cpp":
            file_scope = bool(match["scope"] or match["hidden_scope"])
            blocks.append(Block(page, line, match[part], file_scope))
        elif match["language"].lower() in {"c++", "cxx", "cc", "cpp"}:
            sys.exit(f"{page}:{line - 1}: write ```cpp, so that the block is tested")
    return blocks


def join(blocks: list[Block]) -> str:
    """One program. Each block of statements opens a scope, so it can reuse an earlier name."""
    includes = [line for block in blocks for line in INCLUDE.findall(block.code)]
    declarations: list[str] = []
    statements: list[str] = []
    for block in blocks:
        code = block.located(INCLUDE.sub("", block.code))
        (declarations if block.file_scope else statements).append(code)
    body = "".join("{\n" + code for code in statements) + "}" * len(statements)
    return PRELUDE + "\n".join([*includes, *declarations, "int main() {", body, "}\n"])


def files_of(page: Path) -> dict[str, str]:
    """Each program as PAGE.N.cpp, and what it must print as PAGE.N/expected.txt."""
    text = page.read_text(encoding="utf-8")
    blocks = blocks_of(page, text)
    programs = [(block.located(block.code), block.output) for block in blocks if block.is_program]
    if fragments := [block for block in blocks if not block.is_program]:
        programs.append((join(fragments), None))
    needs = "".join(f"// needs: {names}\n" for names in NEEDS.findall(text))
    files = {}
    for number, (program, output) in enumerate(programs, start=1):
        files[f"{page.stem.lower()}.{number}.cpp"] = needs + program
        if output is not None:
            files[f"{page.stem.lower()}.{number}/expected.txt"] = output
    return files


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    files: dict[str, str] = {}
    for page in sys.argv[2:]:
        files |= files_of(Path(page).resolve())
    for suffix in (".cpp", "/expected.txt"):
        of_kind = {name: text for name, text in files.items() if name.endswith(suffix)}
        write_folder(Path(sys.argv[1]), of_kind, f"*{suffix}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Check that the manual's links resolve, and that the README lists every page and example.

usage: check_docs.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

FENCED = re.compile(r"^ *(```+).*?^ *\1 *$", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"`[^`\n]*`")
LINK = re.compile(r"\]\(([^)\s]+)\)")
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)


def prose_of(page: Path) -> str:
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> set[str]:
    headings = HEADING.findall(prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def local_links(page: Path) -> list[str]:
    return [link for link in LINK.findall(CODE.sub("", prose_of(page))) if "://" not in link]


def faults_of(root: Path) -> Iterator[str]:
    readme = root / "README.md"
    pages = sorted((root / "docs").glob("*.md"))
    for page in [readme, *pages]:
        for link in local_links(page):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists():
                yield f"{page.relative_to(root)}: {link} does not exist"
            elif anchor and target.suffix == ".md" and anchor not in anchors_of(target):
                yield f"{page.relative_to(root)}: {link} names no heading"

    examples = sorted({source.parent for source in (root / "examples").glob("*/*.cpp")})
    tables = prose_of(readme)
    for each in [*pages, *examples]:
        name = each.relative_to(root).as_posix()
        if not re.search(rf"^\| \[[^]]*\]\({re.escape(name)}\)", tables, re.MULTILINE):
            yield f"README.md: no table has a row for {name}"


def main() -> None:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    if faults := list(faults_of(root)):
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()

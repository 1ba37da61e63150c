#!/usr/bin/env python3
"""Check that features reach storage only through the four seams.

usage: check_seams.py [LAYER_OR_FILE...]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

FEATURES = (
    "schedule computed scene mirror snapshot inspect fields text replicate explorer adapters"
).split()
# These describe types and sets of rows, and give no way into a world.
OPEN_STORAGE_HEADERS = ("component_type", "copyable", "handles", "row_mask")
EMBEDDED_PAGE = "page_files.hpp"  # JavaScript, where `column` is an ordinary word

RAW_NAMES = (
    "archetype archetype_entry archetype_graph archetype_list cached_match chunk chunk_directory "
    "column column_metadata component_record edge entity_record entity_table location row_flags "
    "stamp_track store view_access"
)
RAW_ACCESS = re.compile(
    rf"(?<![\w.>])({'|'.join(RAW_NAMES.split())})\s*(?:[&*>{{]|::|\s[a-z_]+\b)"
    r"|(?:\.|->)(raw\(|storage\(|locate\(|listed\.|archetypes\.|chunks[.\[])"
    r"|\.entities\.(find|records|living)\b"
    r"|\]\.(latest|watchers|pool|observed)\b"
)
STORAGE_INCLUDE = re.compile(r"#include <tessera/storage/detail/(\w+)")
COMMENT_OR_STRING = re.compile(r'//.*|"(?:[^"\\]|\\.)*"')


def feature_problems(line: str) -> Iterator[str]:
    if (included := STORAGE_INCLUDE.match(line)) and included[1] not in OPEN_STORAGE_HEADERS:
        yield f"includes storage's {included[1]}"
    elif found := RAW_ACCESS.search(COMMENT_OR_STRING.sub("", line)):
        yield f"uses `{found[0].strip()}`, and not walk, change, delta or columns"


def main() -> int:
    root = Path(__file__).parent.parent / "include" / "tessera"
    places = [root / name for name in sys.argv[1:] or FEATURES]
    paths = sorted(path for place in places for path in [place, *place.rglob("*")])
    files = [path for path in paths if path.is_file() and path.name != EMBEDDED_PAGE]
    problems = [
        f"include/tessera/{path.relative_to(root)}:{number}: {problem}"
        for path in files
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1)
        for problem in feature_problems(line)
    ]
    print(*problems, f"{len(files)} files, {len(problems)} ways round the seams", sep="\n")
    return 1 if problems or not files else 0


if __name__ == "__main__":
    sys.exit(main())

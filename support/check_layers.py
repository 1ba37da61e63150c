#!/usr/bin/env python3
"""Check that the library's includes point only to earlier layers.

usage: check_layers.py [INCLUDE_FOLDER]
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# A header may include its own layer and those before it. An umbrella header must reach every
# header before it.
LAYERS = (
    "base",
    "storage",
    "world",
    "query",
    "command",
    "core.hpp",
    "runtime.hpp",
    "schedule",
    "schedule.hpp",
    "computed",
    "computed.hpp",
    "scene",
    "scene.hpp",
    "mirror",
    "mirror.hpp",
    "snapshot",
    "snapshot.hpp",
    "tessera.hpp",
    "implementation.hpp",
    "inspect",
    "inspect.hpp",
    "fields",
    "fields.hpp",
    "text",
    "text.hpp",
    "replicate",
    "replicate.hpp",
    "explorer",
    "explorer.hpp",
    "adapters",
)
# How a third-party include starts, and the layers that may have it.
LIBRARIES = {
    "<fmt/": ("inspect",),
    "<nlohmann/": ("text", "explorer"),
    "<httplib.h>": ("explorer",),
}
UMBRELLAS = ("tessera/core.hpp", "tessera/tessera.hpp")
# These lie in the layers of core.hpp, which leaves them out so that it compiles quickly.
BEYOND_CORE = re.compile(
    r"tessera/\w+/(detail/)?(access_\w+|runtime_\w+|plugin\w*|utf8|object_buffer)\.[hi]pp"
    r"|tessera/query/detail/(delta|remembered_archetypes|term_access)\.[hi]pp"
    r"|tessera/query/detail/(far_loops|noted_columns|row_history|visit_table)\.[hi]pp"
    r"|tessera/world/detail/(image/.*|counterparts|entity_builder|replace|vacant_slots)\.[hi]pp"
)

# How a header starts that only keeps a released path working.
FORWARDER = "// Forwards from"
SINGLE_HEADER_GUARD = "#if !defined(TESSERA_DETAIL_SINGLE_HEADER)"
STANDARD_OR_COMPILER = re.compile(r"<([a-z_]+|[a-z]*intrin\.h|cxxabi\.h|(bits|sanitizer)/\w+\.h)>")
LIBRARY_INCLUDE = re.compile(r"^#include <(tessera/.+?)>", re.MULTILINE)
ANY_INCLUDE = re.compile(r"\s*#\s*include\s*(\S+)")


def layer_of(header: str) -> str:
    return header.split("/")[1]


def rank_of(header: str) -> int:
    return LAYERS.index(layer_of(header))


def include_problem(header: str, line: str, name: str, headers: dict[str, str]) -> str | None:
    if library := LIBRARY_INCLUDE.match(line):
        if library[1] not in headers:
            return "is not a header of any layer"
        return "is in a later layer" if rank_of(library[1]) > rank_of(header) else None
    if name.startswith(('"', "<tessera/")):
        return "must be written `#include <tessera/layer/file.hpp>`"
    for start, layers in LIBRARIES.items():
        if name.startswith(start):
            return None if layer_of(header) in layers else f"is for {'/ and '.join(layers)}/ only"
    if STANDARD_OR_COMPILER.fullmatch(name) or layer_of(header) == "adapters":
        return None
    return "is a third-party header, for adapters/ only"


def is_joined_for(header: str, line: str) -> bool:
    """Whether the single header leaves out `header`, but holds what this line of it includes."""
    library = LIBRARY_INCLUDE.match(line)
    last_joined = LAYERS.index("tessera.hpp")
    if library is None or layer_of(header) == "implementation.hpp":
        return False
    return rank_of(library[1]) <= last_joined < rank_of(header)


def header_problems(header: str, headers: dict[str, str]) -> Iterator[str]:
    depth = 0
    guarded = False
    for number, line in enumerate(headers[header].splitlines(), start=1):
        depth += bool(re.match(r"\s*#\s*if", line)) - bool(re.match(r"\s*#\s*endif", line))
        guarded = line == SINGLE_HEADER_GUARD or (guarded and depth > 0)
        if not (included := ANY_INCLUDE.match(line)):
            continue
        if problem := include_problem(header, line, included[1], headers):
            yield f"{header}:{number}: {included[1]} {problem}"
        elif is_joined_for(header, line):
            if not guarded:
                yield f"{header}:{number}: {included[1]} must be under `{SINGLE_HEADER_GUARD}`"
        elif depth > 0 and LIBRARY_INCLUDE.match(line) and not line.endswith(".ipp>"):
            yield f"{header}:{number}: {included[1]} is conditional, which breaks the single header"


def umbrella_problems(umbrella: str, headers: dict[str, str]) -> Iterator[str]:
    reached: set[str] = set()
    pending = [umbrella]
    while pending:
        if (header := pending.pop()) not in reached:
            reached.add(header)
            pending += LIBRARY_INCLUDE.findall(headers.get(header, ""))
    for header in headers:
        if umbrella == "tessera/core.hpp" and BEYOND_CORE.fullmatch(header):
            continue
        if headers[header].startswith(FORWARDER):
            continue
        if header not in reached and header not in UMBRELLAS:
            if rank_of(header) < rank_of(umbrella):
                yield f"{umbrella}: does not reach {header}"


def cycle_problems(headers: dict[str, str]) -> Iterator[str]:
    """An .ipp file includes the header that includes it. There is no other cycle."""
    included = {header: set(LIBRARY_INCLUDE.findall(text)) for header, text in headers.items()}
    graph = {
        header: {
            each for each in targets if header.endswith(".hpp") or header not in included[each]
        }
        for header, targets in included.items()
        if targets <= included.keys()
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as cycle:
        yield " is included by ".join(cycle.args[1])


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "include"
    headers: dict[str, str] = {}
    problems: list[str] = []
    for path in sorted(path for path in root.glob("tessera/**/*") if path.is_file()):
        header = path.relative_to(root).as_posix()
        if layer_of(header) in LAYERS and path.suffix in (".hpp", ".ipp"):
            headers[header] = path.read_text(encoding="utf-8")
        else:
            problems.append(f"{header}: is not a .hpp file in a known layer")

    for header in headers:
        problems += header_problems(header, headers)
    problems += cycle_problems(headers)
    for umbrella in UMBRELLAS:
        problems += umbrella_problems(umbrella, headers)

    for problem in problems:
        print(f"include/{problem}")
    print(f"{len(headers)} headers, {len(problems)} problems")
    return 1 if problems or not headers else 0


if __name__ == "__main__":
    sys.exit(main())

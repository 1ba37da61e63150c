#!/usr/bin/env python3
"""Find the undocumented names that Doxygen lists but does not warn of.

Those are empty types, concepts, namespaces, enumerators, macros and names at global scope.

usage: check_reference.py XML_FOLDER
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

NAMED_KINDS = {"class", "struct", "union", "concept", "namespace"}
FOREIGN_NAMESPACES = {"std", "fmt"}


def has_comment(item: ElementTree.Element) -> bool:
    parts = [*item.findall("briefdescription"), *item.findall("detaileddescription")]
    return any(text.strip() for part in parts for text in part.itertext())


def undocumented(compound: ElementTree.Element) -> Iterator[str]:
    name = compound.findtext("compoundname", "")
    if compound.get("prot") == "private" or name in FOREIGN_NAMESPACES:
        return
    if compound.get("kind") in NAMED_KINDS and not has_comment(compound):
        yield name
    for member in compound.iterfind(".//memberdef[@prot='public']"):
        member_name = f"{name}::{member.findtext('name')}"
        is_named_by_users = member.get("kind") != "friend" and "::~" not in member_name
        if is_named_by_users and not has_comment(member):
            yield member_name
        for value in member.iterfind("enumvalue"):
            if not has_comment(value):
                yield f"{member_name}::{value.findtext('name')}"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    names: set[str] = set()
    for entry in ElementTree.parse(folder / "index.xml").iterfind("compound"):
        for compound in ElementTree.parse(folder / f"{entry.get('refid')}.xml").getroot():
            names.update(undocumented(compound))
    if names:
        sys.exit("\n".join(f"{name} has no /// comment" for name in sorted(names)))


if __name__ == "__main__":
    main()

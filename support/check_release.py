#!/usr/bin/python3
"""Check that a checkout still offers the public names and header paths of a release.

usage: check_release.py RELEASE CHECKOUT [COMPILER_FLAG...]

Both are folders with an include/ in them. It needs Debian's python3-clang-19.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from clang.cindex import AccessSpecifier, Cursor, Diagnostic, Index, TranslationUnit
from clang.cindex import CursorKind as Kind

CLASSES = (
    Kind.CLASS_DECL,
    Kind.STRUCT_DECL,
    Kind.UNION_DECL,
    Kind.CLASS_TEMPLATE,
    Kind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
)
FUNCTIONS = (
    Kind.FUNCTION_DECL,
    Kind.FUNCTION_TEMPLATE,
    Kind.CXX_METHOD,
    Kind.CONSTRUCTOR,
    Kind.CONVERSION_FUNCTION,
)
OTHERS = (
    Kind.ENUM_DECL,
    Kind.ENUM_CONSTANT_DECL,
    Kind.FIELD_DECL,
    Kind.VAR_DECL,
    Kind.TYPEDEF_DECL,
    Kind.TYPE_ALIAS_DECL,
    Kind.TYPE_ALIAS_TEMPLATE_DECL,
    Kind.CONCEPT_DECL,
    Kind.USING_DECLARATION,
    Kind.UNEXPOSED_DECL,  # variable templates
)
HIDDEN = (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED)
# Private hooks that the traits of a link inherit from a class in `detail`. No manual names them.
NOT_PROMISED = {"tessera::component_traits::finder", "tessera::component_traits::annex"}
LIBRARY_INCLUDE = re.compile(r"^#include <(tessera/.+?)>", re.MULTILINE)
PUBLIC_MACRO = re.compile(r"\bTESSERA_(?!DETAIL_)[A-Z_]+\b")


def is_optional(parameter: Cursor) -> bool:
    """Whether a call may leave it out, as it may a pack or one with a default."""
    is_pack = parameter.type.spelling.endswith("...")
    return is_pack or any(token.spelling == "=" for token in parameter.get_tokens())


def argument_counts(function: Cursor) -> range:
    parameters = [each for each in function.get_children() if each.kind == Kind.PARM_DECL]
    required = [each for each in parameters if not is_optional(each)]
    return range(len(required), len(parameters) + 1)


def base_class(base: Cursor) -> Cursor | None:
    """The class or template that a base specifier names."""
    for part in base.get_children():
        if part.kind in (Kind.TYPE_REF, Kind.TEMPLATE_REF):
            return part.referenced.get_definition()
    return None


def members_of(owner: Cursor, seen: tuple[Cursor, ...] = ()) -> Iterator[Cursor]:
    """The public members and the friend functions, with those that it inherits."""
    for member in owner.get_children():
        if member.kind == Kind.FRIEND_DECL:
            friends = (each for each in member.get_children() if each.kind in FUNCTIONS)
            yield from (each for each in friends if each.spelling.startswith("operator"))
        elif member.access_specifier in HIDDEN:
            continue
        elif member.kind == Kind.CXX_BASE_SPECIFIER:
            base = base_class(member)
            if base is not None and base not in seen and "/tessera/" in str(base.location.file):
                inherited = members_of(base, (*seen, owner))
                yield from (each for each in inherited if not is_constructor(each))
        else:
            yield member


def is_constructor(member: Cursor) -> bool:
    return member.kind in FUNCTIONS and (
        re.sub("<.*", "", member.spelling) == member.semantic_parent.spelling
    )


def offers_of(declared: Cursor, scope: str) -> Iterator[str]:
    """What a program can rely on, as phrases that are equal from one release to the next."""
    if declared.kind not in (*CLASSES, *FUNCTIONS, *OTHERS):
        return
    own = re.sub(r"(?<=\w)(?<!operator)<.*", "", declared.spelling)
    if not re.match(r"\w", own):  # a deduction guide, or something without a name
        return
    name = f"{scope}::{own}"
    if declared.kind in FUNCTIONS:
        if not declared.is_deleted_method():
            yield from (f"{name} with {count} arguments" for count in argument_counts(declared))
        return
    yield name
    if declared.kind == Kind.ENUM_CONSTANT_DECL:
        yield f"{name} with the value {declared.enum_value}"
    if declared.kind in (*CLASSES, Kind.ENUM_DECL):
        members = [*members_of(declared)]
        for member in members:
            yield from offers_of(member, name)
        # Braces fill fields by position.
        fields = (each for each in members if each.kind == Kind.FIELD_DECL)
        yield from (f"{name}::{each.spelling} as field {at}" for at, each in enumerate(fields))


@dataclass(eq=False)
class Library:
    root: Path
    texts: dict[str, str] = field(default_factory=dict)
    declared_in: dict[str, set[str]] = field(default_factory=dict)

    def read(self, flags: list[str]) -> "Library":
        include = self.root / "include"
        for path in sorted(include.glob("tessera/**/*.[hi]pp")):
            self.texts[path.relative_to(include).as_posix()] = path.read_text(encoding="utf-8")
        headers = [name for name in self.texts if not re.search(r"\.ipp|implementation", name)]
        unit = Index.create().parse(
            "all.cpp",
            ["-std=c++20", "-w", f"-I{include}", *flags],
            [("all.cpp", "".join(f"#include <{name}>\n" for name in headers))],
            TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
        )
        if errors := [str(each) for each in unit.diagnostics if each.severity >= Diagnostic.Error]:
            sys.exit("\n".join(errors))
        for space in unit.cursor.get_children():
            if space.kind == Kind.NAMESPACE and space.spelling == "tessera":
                self.read_namespace(space, "tessera")
        for header, text in self.texts.items():
            for macro in PUBLIC_MACRO.findall(text):
                self.declared_in.setdefault(macro, set()).add(header)
        return self

    def read_namespace(self, space: Cursor, scope: str) -> None:
        for declared in space.get_children():
            if declared.kind == Kind.NAMESPACE:
                if declared.spelling != "detail":
                    self.read_namespace(declared, f"{scope}::{declared.spelling}")
            elif declared.semantic_parent.spelling == space.spelling:  # not defined for another
                header = Path(declared.location.file.name).relative_to(self.root / "include")
                for offer in offers_of(declared, scope):
                    self.declared_in.setdefault(offer, set()).add(header.as_posix())

    def reached_from(self, header: str) -> set[str]:
        reached: set[str] = set()
        pending = [header]
        while pending:
            if (each := pending.pop()) not in reached:
                reached.add(each)
                pending += includes_in(self.texts[each])
        return reached

    def public_headers(self) -> list[str]:
        """Those that declare a public name, gather others, or are named outside include/."""
        declaring = {header for headers in self.declared_in.values() for header in headers}
        shown = "".join(
            path.read_text(encoding="utf-8")
            for path in self.root.rglob("*")
            if path.suffix in (".md", ".cpp", ".hpp")
            and not path.is_relative_to(self.root / "include")
        )
        return [
            name for name in self.texts if name in declaring or is_umbrella(name) or name in shown
        ]


@cache
def includes_in(text: str) -> list[str]:
    return LIBRARY_INCLUDE.findall(text)


def is_umbrella(header: str) -> bool:
    return header.count("/") == 1


def losses(release: Library, checkout: Library) -> Iterator[str]:
    for offer in sorted(release.declared_in.keys() - checkout.declared_in.keys() - NOT_PROMISED):
        yield f"{offer} is gone"
    for header in release.public_headers():
        if header not in checkout.texts:
            yield f"<{header}> is gone"
            continue
        before = release.reached_from(header) if is_umbrella(header) else {header}
        now = checkout.reached_from(header)
        for offer, homes in sorted(release.declared_in.items()):
            if homes & before and checkout.declared_in.get(offer, now).isdisjoint(now):
                yield f"<{header}> no longer gives {offer}"


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    release, checkout = (Library(Path(root).resolve()).read(sys.argv[3:]) for root in sys.argv[1:3])
    problems = [*losses(release, checkout)]
    for problem in problems:
        print(problem)
    names, paths = len(release.declared_in), len(release.public_headers())
    print(f"{names} declarations, {paths} header paths, {len(problems)} lost")
    return 1 if problems or not names else 0


if __name__ == "__main__":
    sys.exit(main())

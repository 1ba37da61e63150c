"""GDB pretty-printers for Tessera. Load them with `source path/to/tessera.py`.

They only read memory, so they work on core dumps too.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import gdb
import gdb.printing

# These mirror base/entity.hpp, and row_mask.hpp and entity_table.hpp in storage/detail/.
FIRST_PENDING_INDEX = 1 << 31
VACANT = 1 << 31
ROW_BITS = 12
PAGE_SLOTS = 512


def data_of(buffer: gdb.Value) -> gdb.Value:
    return buffer["data_"].cast(buffer.type.strip_typedefs().template_argument(0).pointer())


def elements(buffer: gdb.Value) -> Iterator[gdb.Value]:
    data = data_of(buffer)
    return (data[at] for at in range(int(buffer["size_"])))


def split_handle(handle: gdb.Value) -> tuple[int, int]:
    generation, index = divmod(int(handle["bits_"]), 1 << 32)
    return index, generation


def name_of(component_type: gdb.Value) -> str:
    view = component_type["name"]
    # libstdc++, then libc++.
    names = {field.name for field in view.type.strip_typedefs().fields()}
    text, size = ("_M_str", "_M_len") if "_M_str" in names else ("__data_", "__size_")
    return str(view[text].string("utf-8", "backslashreplace", int(view[size])))


def value_text(component_type: gdb.Value, address: gdb.Value) -> str:
    """`name = value`, or the name alone for a tag."""
    name = name_of(component_type)
    size = int(component_type["size"])
    if size == 0:
        return name
    found = None
    if component_type["module"]:  # else it was defined at run time, and its name is any text
        with suppress(gdb.error, UnicodeError):
            found = gdb.lookup_type(name.replace("{anonymous}", "(anonymous namespace)"))
    if found is None or found.sizeof != size:
        return f"{name} = <{size} bytes at {int(address):#x}>"
    value = address.cast(found.pointer()).dereference()
    return f"{name} = {value.format_string(pretty_structs=False, static_members=False)}"


def is_marked(column: gdb.Value, which: str, row: int) -> bool:
    if not column["metadata"] or not column["metadata"][which]:
        return False
    return bool(int(column["metadata"][which]["mask"]["words"][row // 64]) >> (row % 64) & 1)


def sparse_value(column: gdb.Value, row: int) -> gdb.Value:
    rows = column["metadata"]["sparse"]
    index, _ = split_handle(rows["entities"][row])
    page, slot = divmod(index, PAGE_SLOTS)
    return data_of(rows["pool"]["by_owner_"]["pages_"])[page]["values"][slot]


def cell_text(column: gdb.Value, row: int) -> str:
    address = column["data"] + row * int(column["stride"])
    if column["type"]["sparse"] and column["type"]["size"]:
        address = sparse_value(column, row)
    text = value_text(column["type"], address)
    return f"{text} (disabled)" if is_marked(column, "disabled", row) else text


def components_text(state: gdb.Value, place: int) -> str:
    home, row = divmod(place, 1 << ROW_BITS)
    chunk = data_of(state["chunks"]["chunks_"])[home]
    table = (chunk + 1).cast(data_of(chunk["sparse_columns"]).type)
    columns = [table[at] for at in range(1, int(chunk["column_count"]))]
    columns += [
        sparse_column
        for sparse_column in elements(chunk["sparse_columns"])
        if is_marked(sparse_column, "present", row)
    ]
    text = "{" + ", ".join(cell_text(column, row) for column in columns) + "}"
    return f"{text} (disabled)" if is_marked(table[0], "disabled", row) else text


class EntityPrinter:
    def __init__(self, handle: gdb.Value) -> None:
        self._index, self._generation = split_handle(handle)

    def to_string(self) -> str:
        if self._index == self._generation == 0:
            return "null entity"
        if self._index >= FIRST_PENDING_INDEX:
            return "pending entity"
        return f"entity {self._index}v{self._generation}"


class TextPrinter:
    """A child that is plain text. A front end would show a Python string as a list of characters.

    So it travels as an array whose first index no real array has, which selects this printer.
    """

    FIRST_INDEX = 0x7E55E

    def __init__(self, array: gdb.Value) -> None:
        self._array = array

    def to_string(self) -> str:
        return str(self._array.string("utf-8", length=self._array.type.sizeof))

    @classmethod
    def wrap(cls, text: str) -> gdb.Value:
        data = printable(text).encode()
        last = cls.FIRST_INDEX + len(data) - 1
        return gdb.Value(data, gdb.lookup_type("char").array(cls.FIRST_INDEX, last))

    @classmethod
    def matches(cls, value: gdb.Value) -> bool:
        kind = value.type
        return bool(kind.code == gdb.TYPE_CODE_ARRAY and kind.range()[0] == cls.FIRST_INDEX)


class WorldPrinter:
    """Resources, then entities. `set print elements` limits how many are read.

    A front end also shows variables that are not yet constructed, so any memory may be unreadable.
    """

    def __init__(self, world: gdb.Value) -> None:
        self._world = world

    def to_string(self) -> str:
        try:
            if not (state := self._world["state_"]):
                return "moved-from world"
            count = int(state["entities"]["living"])
        except gdb.error:
            return "unreadable world"
        return f"world of {count} {'entity' if count == 1 else 'entities'}"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        with suppress(gdb.error):
            if state := self._world["state_"]:
                yield from ((name, TextPrinter.wrap(text)) for name, text in contents(state))


def contents(state: gdb.Value) -> Iterator[tuple[str, str]]:
    """GDB's machine interface makes a variable of each, so no two may have one name."""
    held = (slot for slot in elements(state["resources"]["by_id_"]) if slot and slot["value"])
    for number, slot in enumerate(held, start=1):
        name = "[resource]" if number == 1 else f"[resource{number}]"
        yield name, value_text(slot["component"]["type"], slot["value"])
    for index, record in enumerate(elements(state["entities"]["records"])):
        if (place := int(record["place"])) < VACANT:
            yield f"[{index}v{int(record['generation'])}]", components_text(state, place)


def printable(text: str) -> str:
    """With escapes for control characters, and for all but ASCII unless GDB can pass it on."""
    wide = gdb.host_charset() == gdb.target_charset() == "UTF-8"
    return "".join(
        each if each.isprintable() and (wide or each.isascii()) else ascii(each)[1:-1]
        for each in text
    )


def unwrapped(value: gdb.Value) -> gdb.Value:
    while value.type.strip_typedefs().code in (
        gdb.TYPE_CODE_PTR,
        gdb.TYPE_CODE_REF,
        gdb.TYPE_CODE_RVALUE_REF,
    ):
        value = value.referenced_value()
    return value


def is_a(value: gdb.Value, name: str) -> bool:
    return bool(value.type.strip_typedefs().unqualified().tag == name)


class ShowEntity(gdb.Command):  # type: ignore[misc]
    """Print the components of one entity.
    Usage: tessera-entity WORLD ENTITY
    Both are expressions. Quote one that contains spaces."""

    def __init__(self) -> None:
        super().__init__("tessera-entity", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, _from_terminal: bool) -> None:
        values = [unwrapped(gdb.parse_and_eval(word)) for word in gdb.string_to_argv(argument)]
        if len(values) != 2 or not all(map(is_a, values, ("tessera::world", "tessera::entity"))):
            raise gdb.GdbError("usage: tessera-entity WORLD ENTITY")
        state, handle = values[0]["state_"], values[1]
        index, generation = split_handle(handle)
        text = "is not alive"
        if state and index < int(state["entities"]["records"]["size_"]):
            record = data_of(state["entities"]["records"])[index]
            if int(record["generation"]) == generation and int(record["place"]) < VACANT:
                text = f"= {components_text(state, int(record['place']))}"
        gdb.write(f"{EntityPrinter(handle).to_string()} {printable(text)}\n")


class Printers(gdb.printing.RegexpCollectionPrettyPrinter):  # type: ignore[misc]
    def __call__(self, value: gdb.Value) -> object:
        return TextPrinter(value) if TextPrinter.matches(value) else super().__call__(value)


def register() -> None:
    printers = Printers("tessera")
    kinds: dict[str, Callable[[gdb.Value], Any]] = {"entity": EntityPrinter, "world": WorldPrinter}
    for name, printer in kinds.items():
        printers.add_printer(name, f"^tessera::{name}$", printer)
    gdb.printing.register_pretty_printer(None, printers, replace=True)
    ShowEntity()


register()

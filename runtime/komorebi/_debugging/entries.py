"""Attributes of DWARF's entries. One that is inlined or defined apart has some in another."""

from typing import Any

Entry = Any  # a DIE of pyelftools

_LINKS = ("DW_AT_abstract_origin", "DW_AT_specification")


def holder_of(entry: Entry, attribute: str) -> Entry | None:
    while attribute not in entry.attributes:
        link = next((link for link in _LINKS if link in entry.attributes), None)
        if link is None:
            return None
        entry = entry.get_DIE_from_attribute(link)
    return entry


def value_of(entry: Entry, attribute: str, default: Any = None) -> Any:
    holder = holder_of(entry, attribute)
    return holder.attributes[attribute].value if holder else default


def name_of(entry: Entry) -> str:
    return str(value_of(entry, "DW_AT_name", b"").decode(errors="replace"))


def qualified_name_of(entry: Entry) -> str:
    """With the namespaces and classes around it."""
    names, outer = [], holder_of(entry, "DW_AT_name")
    while outer is not None and outer.tag != "DW_TAG_compile_unit":
        names.append(name_of(outer))
        outer = outer.get_parent()
    return "::".join(filter(None, reversed(names)))


def linked(entry: Entry, attribute: str) -> Entry | None:
    holder = holder_of(entry, attribute)
    return holder.get_DIE_from_attribute(attribute) if holder else None

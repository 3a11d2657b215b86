"""A variable's bytes as a Python value, by its type."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from komorebi._debugging.entries import Entry, linked, name_of, value_of

_ALIASES = {
    f"DW_TAG_{name}"
    for name in ("typedef", "const_type", "volatile_type", "restrict_type", "atomic_type")
}
_REFERENCES = {"DW_TAG_reference_type", "DW_TAG_rvalue_reference_type"}
_STRUCTS = {"DW_TAG_structure_type", "DW_TAG_class_type", "DW_TAG_union_type"}
# By DW_AT_encoding.
_KINDS = {2: "b", 4: "f", 5: "i", 6: "i", 7: "u", 8: "u", 16: "u"}
_MOST_REFERENCES = 4
# An SFPI vector holds only a handle. Its lanes are read at `LANES` plus that, beyond all memory.
LANES = 1 << 64
_LANE_TYPES = {"vFloat": "f4", "vInt": "i4"}


class Bytes(NamedTuple):
    """`known` has a 1 for each byte of `data` that has a value."""

    data: bytes
    known: bytes

    @classmethod
    def of(cls, data: bytes) -> Self:
        return cls(data, b"\1" * len(data))

    @classmethod
    def unknown(cls, count: int) -> Self:
        return cls(bytes(count), bytes(count))

    def part(self, offset: int, count: int) -> "Bytes":
        data, known = (one[offset : offset + count].ljust(count, b"\0") for one in self)
        return Bytes(data, known)


Reader = Callable[[int, int], Bytes]


class Struct(dict[str, Any]):
    """A struct's members, as items and as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"it has no member {name!r}; it has {', '.join(self)}")
        return self[name]


class Enumerator(int):
    """An enum's value, which has a `name` unless no enumerator has that value."""

    name: str | None = None

    def __repr__(self) -> str:
        return self.name or int.__repr__(self)


class Pointer(int):
    """An address. `pointer[i]` is what it pointed to at that step, as in C."""

    _item: Callable[[int], Any] | None = None
    __iter__ = None

    def __getitem__(self, index: int) -> Any:
        if self._item is None:
            raise TypeError("this pointer has no type to read: use the debugger's read(address)")
        return self._item(index)

    def __repr__(self) -> str:
        return hex(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Pointer, (int(self),)


def bare(type: Entry | None) -> Entry | None:
    while type is not None and type.tag in _ALIASES:
        type = linked(type, "DW_AT_type")
    return type


def size_of(type: Entry | None) -> int:
    if (type := bare(type)) is None:
        return 0
    if type.tag == "DW_TAG_array_type":
        return int(np.prod(_counts(type))) * size_of(linked(type, "DW_AT_type"))
    is_address = type.tag == "DW_TAG_pointer_type" or type.tag in _REFERENCES
    return int(value_of(type, "DW_AT_byte_size", type.cu["address_size"] if is_address else 0))


def is_reference(type: Entry | None) -> bool:
    return (type := bare(type)) is not None and type.tag in _REFERENCES


def members_of(struct: Entry) -> Iterator[tuple[Entry, int]]:
    """With their offsets. Those of its bases and nameless parts count as its own."""
    for child in struct.iter_children():
        is_stored = "DW_AT_declaration" not in child.attributes
        if is_stored and child.tag in ("DW_TAG_member", "DW_TAG_inheritance"):
            offset = value_of(child, "DW_AT_data_member_location", 0)
            part = bare(linked(child, "DW_AT_type"))
            if name_of(child):
                yield child, offset
            elif isinstance(offset, int) and part is not None and part.tag in _STRUCTS:
                yield from ((member, offset + within) for member, within in members_of(part))


def decoded(type: Entry | None, held: Bytes, read: Reader, references: int = 0) -> Any:
    """None for what is not known."""
    if (type := bare(type)) is None:
        return None
    target = linked(type, "DW_AT_type")
    if type.tag == "DW_TAG_array_type":
        return _array(target, _counts(type), held, read, references)
    if type.tag in _STRUCTS:
        if dtype := _lane_type(type):
            return _lanes(dtype, held, read)
        return _struct(type, held, read, references)
    if not held.known or 0 in held.known:
        return None
    number = int.from_bytes(held.data, "little")
    if type.tag in _REFERENCES:
        if references == _MOST_REFERENCES:
            return Pointer(number)
        return decoded(target, read(number, size_of(target)), read, references + 1)
    if type.tag == "DW_TAG_enumeration_type":
        return _enumerator(type, held)
    if type.tag == "DW_TAG_base_type":
        if name_of(type) == "__bf16":
            return np.uint32(number << 16).view(np.float32).item()
        dtype = _dtype_of(type)
        return np.frombuffer(held.data, dtype).item() if dtype else None
    pointer, size = Pointer(number), size_of(target)
    if size:
        pointer._item = lambda index: decoded(target, read(number + index * size, size), read)  # noqa: SLF001
    return pointer


def _counts(array: Entry) -> list[int]:
    """A length that is only known as it runs counts as none."""
    counts = (child.attributes.get("DW_AT_count") for child in array.iter_children())
    return [count.value if count and "data" in count.form else 0 for count in counts]


def _dtype_of(type: Entry | None) -> str | None:
    if (type := bare(type)) is None or type.tag != "DW_TAG_base_type":
        return None
    kind, size = _KINDS.get(value_of(type, "DW_AT_encoding")), size_of(type)
    return f"{kind}{size}" if kind and size <= 8 and name_of(type) != "__bf16" else None


def _array(item: Entry, counts: list[int], held: Bytes, read: Reader, references: int) -> Any:
    if not counts:
        return decoded(item, held, read, references)
    if 1 not in held.known:
        return None
    if (dtype := _dtype_of(item)) and len(counts) == 1:
        return _numbers(dtype, held)
    size = len(held.data) // counts[0]
    parts = (held.part(index * size, size) for index in range(counts[0]))
    return [_array(item, counts[1:], part, read, references) for part in parts]


def _numbers(dtype: str, held: Bytes) -> list[Any]:
    items = np.frombuffer(held.data, dtype).astype(object)
    items[~np.frombuffer(held.known, np.uint8).reshape(len(items), -1).all(axis=1)] = None
    return list(items)


def _lane_type(type: Entry | None) -> str | None:
    """None unless it is one of SFPI's vectors."""
    if type is None or [name_of(member) for member, _ in members_of(type)] != ["km_lanes"]:
        return None
    while type is not None and name_of(type) not in _LANE_TYPES:
        bases = (child for child in type.iter_children() if child.tag == "DW_TAG_inheritance")
        type = next((bare(linked(base, "DW_AT_type")) for base in bases), None)
    return "u4" if type is None else _LANE_TYPES[name_of(type)]


def _lanes(dtype: str, held: Bytes, read: Reader) -> list[Any] | None:
    if 0 in held.known:
        return None
    lanes = read(LANES + int.from_bytes(held.data, "little"), 128)
    return _numbers(dtype, lanes) if 1 in lanes.known else None


def _struct(type: Entry, held: Bytes, read: Reader, references: int) -> Any:
    struct = Struct()
    for member, offset in members_of(type):
        its_type = linked(member, "DW_AT_type")
        if bits := value_of(member, "DW_AT_bit_size"):
            part = _bit_field(member, bits, held, offset, its_type)
        else:
            part = held.part(offset, size_of(its_type))
        struct[name_of(member)] = decoded(its_type, part, read, references)
    if list(struct) == ["__elems_"]:  # a std::array
        return struct["__elems_"]
    return None if struct and all(value is None for value in struct.values()) else struct


def _bit_field(member: Entry, bits: int, held: Bytes, offset: int, type: Entry) -> Bytes:
    size, first = size_of(type), value_of(member, "DW_AT_data_bit_offset")
    if first is None:  # it is counted from the top of its word
        first = 8 * size - value_of(member, "DW_AT_bit_offset", 0) - bits
    part = held.part(offset + first // 8, (first % 8 + bits + 7) // 8)
    if 0 in part.known:
        return Bytes.unknown(size)
    value = int.from_bytes(part.data, "little") >> first % 8 & (1 << bits) - 1
    if (_dtype_of(type) or "").startswith("i") and value >> bits - 1:
        value += (1 << 8 * size) - (1 << bits)
    return Bytes.of(value.to_bytes(size, "little"))


def _enumerator(type: Entry, held: Bytes) -> Enumerator:
    signed = (_dtype_of(linked(type, "DW_AT_type")) or "i").startswith("i")
    value = Enumerator(int.from_bytes(held.data, "little", signed=signed))
    names = (one for one in type.iter_children() if value_of(one, "DW_AT_const_value") == value)
    value.name = next(map(name_of, names), None)
    return value

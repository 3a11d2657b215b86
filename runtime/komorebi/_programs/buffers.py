"""Circular buffers, and the patterns by which two movers share them."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Protocol, runtime_checkable

from komorebi._base import arguments, chip
from komorebi._base.formats import format_named

_LONGEST_PATTERN = 24


def _index(value: object, name: str) -> int:
    return arguments.whole(value, name, 0, chip.PROGRAM_BUFFERS - 1)


def _settle(instance: object, **fields: object) -> None:
    """Stores the checked form of a frozen dataclass's fields."""
    for name, value in fields.items():
        object.__setattr__(instance, name, value)


@runtime_checkable
class Shards(Protocol):
    """What a buffer needs of the `Tensor` that it lies on."""

    dtype: str
    shard_pages: int
    aligned_page_bytes: int

    @property
    def address(self) -> int: ...


@dataclass(frozen=True)
class Buffer:
    """A ring of `pages` pages in every core's L1, which kernels know by its `index`, 0 to 63.

    A page has `page_bytes` bytes, and holds numbers of that `format`. Views and reports use its
    `name`, if it has one. With `on` it has no memory of its own. On a sharded tensor, its pages are
    each core's shard. On another buffer of the same size, it shares that buffer's memory.
    """

    index: int
    format: str
    page_bytes: int
    pages: int
    name: str = field(default="", kw_only=True, repr=False)
    on: "Shards | Buffer | None" = field(default=None, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        _settle(
            self,
            index=_index(self.index, "a buffer's index"),
            format=format_named(self.format).name,
            page_bytes=arguments.whole(self.page_bytes, "page_bytes", 1),
            pages=arguments.whole(self.pages, "pages", 1),
            name=arguments.label(self.name),
        )
        if isinstance(self.on, Buffer) and self.on.on:
            _settle(self, on=self.on.on)
        if isinstance(self.on, Buffer):
            _require_same_size(self, self.on)
        elif self.on is not None:
            _require_fit(self, self.on)


def tensor_under(buffer: Buffer) -> Shards | None:
    return None if isinstance(buffer.on, Buffer) else buffer.on


def _require_same_size(buffer: Buffer, other: Buffer) -> None:
    size, room = (one.pages * one.page_bytes for one in (buffer, other))
    if size != room:
        raise ValueError(
            f"buffers that share memory must have the same size, but buffer {buffer.index} takes "
            f"{size:,} bytes and buffer {other.index} takes {room:,}"
        )


def _require_fit(buffer: Buffer, tensor: object) -> None:
    if not isinstance(tensor, Shards):
        raise arguments.WrongKind(
            f"on must be a sharded tensor or a km.Buffer, not {arguments.shown(tensor)}"
        )
    if not tensor.shard_pages:
        raise ValueError(
            f"buffer {buffer.index} cannot lie on a tensor in DRAM: give the tensor a shard_grid"
        )
    size, room = buffer.pages * buffer.page_bytes, tensor.shard_pages * tensor.aligned_page_bytes
    if size > room:
        raise ValueError(
            f"buffer {buffer.index} takes {size:,} bytes, but a shard of its tensor has {room:,}: "
            f"{tensor.shard_pages:,} pages of {tensor.aligned_page_bytes:,}"
        )
    # Unsigned numbers may stand for any bits.
    if buffer.format != tensor.dtype and "uint" not in buffer.format + tensor.dtype:
        raise ValueError(
            f"buffer {buffer.index} is declared {buffer.format}, but its tensor is {tensor.dtype}"
        )


@dataclass(frozen=True)
class BufferPair:
    """Two buffers, one for each mover, with the indices `mover_a` and `mover_b`.

    `format`, `page_bytes` and `name` are as in `Buffer`. `pages` is the size of each, or a pair of
    sizes.
    """

    mover_a: int
    mover_b: int
    format: str
    page_bytes: int
    pages: int | tuple[int, int]
    name: str = field(default="", kw_only=True, repr=False)

    def __post_init__(self) -> None:
        _settle(
            self, mover_a=_index(self.mover_a, "mover_a"), mover_b=_index(self.mover_b, "mover_b")
        )
        if self.mover_a == self.mover_b:
            raise ValueError(f"a pair needs two buffers, but both indices are {self.mover_a}")
        a, b = halves(self)
        pages = (a.pages, b.pages) if hasattr(self.pages, "__len__") else a.pages
        _settle(self, format=a.format, page_bytes=a.page_bytes, pages=pages, name=a.name)


def halves(pair: BufferPair) -> tuple[Buffer, Buffer]:
    sizes = [pair.pages] * 2
    if hasattr(pair.pages, "__len__"):
        sizes = arguments.listed(pair.pages, "pages", "two sizes")
    if len(sizes) != 2:
        raise ValueError(f"pages must be one size or a pair of sizes, not {pair.pages}")
    a, b = (arguments.whole(size, "pages", 1) for size in sizes)
    return (
        Buffer(pair.mover_a, pair.format, pair.page_bytes, a, name=pair.name),
        Buffer(pair.mover_b, pair.format, pair.page_bytes, b, name=pair.name),
    )


@dataclass(frozen=True)
class Pattern:
    """Which mover takes which block: block `k` belongs to `letters[k % len(letters)]`."""

    letters: str

    def __post_init__(self) -> None:
        letters = self.letters
        if not isinstance(letters, str) or letters.strip("AB") or not letters:
            raise ValueError(
                f"a pattern is a string of A and B, such as 'AAB', not {arguments.shown(letters)}"
            )
        if len(letters) > _LONGEST_PATTERN:
            raise ValueError(
                f"a pattern has at most {_LONGEST_PATTERN} letters, not {len(letters)}"
            )

    @property
    def word(self) -> int:
        """What a kernel passes to `km::Pattern::of`."""
        mask = sum(1 << position for position, letter in enumerate(self.letters) if letter == "B")
        return len(self.letters) | mask << 8

    def owner(self, block: int) -> str:
        """The mover that takes this block: `"A"` or `"B"`."""
        return self.letters[arguments.whole(block, "block", 0) % len(self.letters)]

    def share(self, mover: str) -> Fraction:
        """The part of all blocks that is this mover's."""
        return Fraction(self.letters.count(_mover(mover)), len(self.letters))

    def blocks(self, mover: str, count: int) -> list[int]:
        """This mover's blocks among the first `count`."""
        letter = _mover(mover)
        return [
            k
            for k in range(arguments.whole(count, "count", 0, arguments.LONGEST_LIST))
            if self.owner(k) == letter
        ]

    def define(self) -> str:
        """`word` as text for `Program(defines=...)`."""
        return hex(self.word)


def _mover(name: object) -> str:
    return arguments.choice(name, "mover", ("A", "B"))

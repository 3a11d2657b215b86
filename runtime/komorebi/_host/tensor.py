"""An array on the card."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from komorebi._backend import Card, Pages, Placed
from komorebi._base import arguments
from komorebi._base.paging import Paging, as_array, from_pages, to_pages
from komorebi._base.sharding import Sharding
from komorebi._base.turns import in_turn
from komorebi._errors import KomorebiError
from komorebi._host.open_card import OpenCard
from komorebi._programs.spec import ProgramSpec
from komorebi._tracing.history import History


@dataclass
class Allocation:
    """A tensor's memory."""

    owner: OpenCard
    paging: Paging
    placed: Placed
    given_shape: tuple[int, ...]  # before padding
    name: str
    sharding: Sharding | None
    freed: bool = False

    def card(self) -> Card:
        if self.owner.card is None:
            raise KomorebiError(
                f"This {self} was on a card that has been closed. Make it again with "
                "the session that is open now; in a notebook, run the cell that makes it."
            )
        if self.freed:
            raise KomorebiError(f"This {self} has been freed.")
        return self.owner.card

    def idle_card(self, done: str) -> Card:
        card = self.card()
        if self.owner.live:
            raise KomorebiError(
                f"A tensor cannot be {done} while a program is loaded. Call run.stop() first"
                + (", or use session.read(tensor) for its bytes." if done == "read" else ".")
            )
        return card

    def read(self) -> Pages:
        """Even while a program is loaded."""
        card = self.card()
        with self.owner.reading():
            return card.read(self.placed.address, self.paging)

    def free(self) -> None:
        if not self.freed and self.owner.card is not None:
            self.owner.card.free(self.placed.address)
        self.freed = True

    def __str__(self) -> str:
        named = f' "{self.name}"' * bool(self.name)
        return f"{' x '.join(map(str, self.paging.shape))} {self.paging.format.name} tensor{named}"


class Tensor:
    """Made by `Session.tensor` and `Session.empty`. It lasts until freed, or the card closes.

    It has a padded `shape`, a `dtype` and a `layout`, and takes `pages` pages of `page_bytes`
    bytes: `nbytes` in all. `aligned_page_bytes` is what `noc_async_read_page` moves: `page_bytes`
    rounded up to 64 in DRAM, or to 16 in L1. `in_dram` is false if it is sharded. Then each of
    `shard_cores`, which are in the order of the shards, has room for `shard_pages` pages.
    Its `name` is empty unless it was given one.

    It cannot be read or written while a program is loaded, except by `Session.read`.
    """

    def __init__(self, allocation: Allocation) -> None:
        self._allocation = allocation
        self._turns = allocation.owner.turns
        self._paging = paging = allocation.paging
        self._placed = placed = allocation.placed
        self.shape = paging.shape
        self.dtype = paging.format.name
        self.layout = paging.layout
        self.pages = paging.pages
        self.page_bytes = paging.page_bytes
        self.aligned_page_bytes = placed.aligned_page_bytes
        self.nbytes = paging.pages * paging.page_bytes
        sharding = allocation.sharding
        self.in_dram = sharding is None
        self.shard_cores = sharding.cores if sharding else ()
        self.shard_pages = sharding.shard_pages if sharding else 0
        self.name = allocation.name

    @property
    def address(self) -> int:
        """What a kernel gives to `TensorAccessor`."""
        # On another card it would quietly name some other tensor. A freed one's use is a finding.
        if self._allocation.owner.card is None:
            self._allocation.card()
        return self._placed.address

    def accessor_args(self) -> list[int]:
        """Compile-time arguments for `TensorAccessorArgs`.

        In DRAM, they fit any tensor with pages of this size.
        """
        return list(self._placed.accessor_args)

    tensor_args = accessor_args

    def read(self) -> NDArray[Any]:
        """The values, in the padded shape. bfloat16, bfp8_b and bfp4_b come back as float32."""
        return from_pages(self.read_bytes(), self._paging)

    @in_turn
    def read_bytes(self) -> Pages:
        """`[pages, page_bytes]`, as stored."""
        return self._allocation.idle_card("read").read(self._placed.address, self._paging)

    @in_turn
    def write(self, data: ArrayLike) -> None:
        """Replace all the values."""
        card = self._allocation.idle_card("written")
        card.write(self._placed.address, to_pages(as_array(data), self._paging))

    @in_turn
    def history(self, *index: int) -> History:
        """Where the number at that index came from, as a `History`: `result.history(3, 5)`."""
        past = self._allocation.card().past()
        return past.history(self._placed.address, index_in(self.shape, index))

    @in_turn
    def free(self) -> None:
        """Give its memory back. Freeing it again does nothing."""
        self._allocation.free()

    def __repr__(self) -> str:
        return (
            f"<{self._allocation} in {'DRAM' if self.in_dram else 'L1'}: {self.pages} "
            f"{self.layout} page{'s' * (self.pages != 1)} of {self.page_bytes} bytes>"
        )


def index_in(shape: tuple[int, ...], index: tuple[object, ...]) -> list[int]:
    """As numpy would take it, given as several numbers or as one tuple."""
    given = [*index[0]] if len(index) == 1 and isinstance(index[0], tuple | list) else [*index]
    if len(given) != len(shape):
        raise ValueError(
            f"the shape is {shape}, so an index has {len(shape)} numbers, not {len(given)}"
        )
    return [
        arguments.whole(one, f"the index on axis {axis}", -size, size - 1) % size
        for axis, (one, size) in enumerate(zip(given, shape, strict=True))
    ]


def allocation_of(tensor: Tensor) -> Allocation:
    return tensor._allocation  # noqa: SLF001


def require_tensors_of(program: ProgramSpec, owner: OpenCard) -> None:
    """Those that it binds to names or puts buffers on must be on this card still."""
    for tensor in (*program.bound_tensors, *(buffer.on for buffer in program.buffers)):
        if isinstance(tensor, Tensor) and allocation_of(tensor).card() is not owner.card:
            raise KomorebiError(
                f"{program.name!r} uses a {allocation_of(tensor)} on another session's card."
            )


def pages_to_fill(fill: object, owner: OpenCard) -> list[tuple[int, Pages]]:
    """The address and the new pages of each tensor in `load`'s argument."""
    if fill is None:
        return []
    if not isinstance(fill, Mapping) or not all(isinstance(key, Tensor) for key in fill):
        raise arguments.WrongKind(
            "fill must map tensors to numbers or arrays, as in fill={result: 0}, "
            f"not {arguments.shown(fill)}"
        )
    writes = []
    for tensor, data in fill.items():
        allocation, array = allocation_of(tensor), as_array(data)
        if allocation.card() is not owner.card:
            raise KomorebiError("A tensor in `fill` is on another session's card.")
        if np.ndim(data) == 0:
            array = np.broadcast_to(array, allocation.given_shape)
        writes.append((allocation.placed.address, to_pages(array, allocation.paging)))
    return writes

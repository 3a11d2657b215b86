"""Which values one result of the matrix or the vector unit was made from, and how."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from komorebi import _card
from komorebi._virtual.origins.deeds import Deed, Deeds, Kind
from komorebi._virtual.origins.places import (
    POSITIONS,
    SIDE,
    number_in_words,
    position_in_words,
    row_and_column,
)

# As komorebi/virtual/compute_abi.h numbers them.
_ADD, _SUB, _MUL, _MATMUL, _SUM, _MAX = 1, 2, 3, 4, 9, 10
_TRANSPOSE, _TRANSPOSE_FACES = 11, 12
_COLUMN, _ROW = 1, 2
_DEST_AS_A, _DEST_AS_B = 1, 2
_SIGNS = {_ADD: "+", _SUB: "-", _MUL: "\N{MULTIPLICATION SIGN}"}
_FACE_VALUES, _TILE_VALUES = 256, 1024
_NO_RESULT = 0xFFFFFFFF


class Word(NamedTuple):
    """A value that the deed of this number left in a register."""

    deed: int
    position: int


class Working(NamedTuple):
    """`text` completes "Math ...". It is empty if the deed left this value as it was."""

    text: str
    operands: list[Word]
    onto: Word | None = None
    """What dest held, if the result includes it."""


def working_of(deeds: Deeds, deed: Deed, position: int) -> Working:
    how = _vector if deed.kind == Kind.VECTOR else _matrix
    with np.errstate(all="ignore"):
        return how(deeds, deed, position)


def spoilt_by_inputs(deeds: Deeds, deed: Deed) -> NDArray[np.bool_]:
    """The positions at which an infinity or a NaN would be nothing new."""

    def spoilt(number: int) -> NDArray[np.bool_]:
        return np.asarray(~np.isfinite(deeds.result(number)))

    if deed.kind == Kind.VECTOR:
        _, count, chooses = _card.vector_operation(deed.operation)
        if count is None:
            sources = deeds.sources(deed)
            found = (sources == _NO_RESULT) | (sources < _TILE_VALUES)
            makers, positions = np.divmod(sources, _TILE_VALUES)
            for maker in np.unique(makers[~found]).tolist():
                found |= (makers == maker) & spoilt(maker)[positions]
            return np.asarray(found)
        untouched = np.repeat([not deed.faces >> face & 1 for face in range(4)], _FACE_VALUES)
        # What a fill or a mask gives is a constant, and was not worked out.
        used = map(spoilt, (deed.a, deed.b, deed.c)[:count])
        return np.asarray(np.any([untouched | (chooses or not count), *used], axis=0))
    op, axis, a, b, onto = _parts(deed)
    found = spoilt(onto)
    if op == _MATMUL:
        rows, columns = spoilt(b)[POSITIONS].any(axis=1), spoilt(a)[POSITIONS].any(axis=0)
        found[POSITIONS] |= np.logical_or.outer(rows, columns)
    elif op in (_SUM, _MAX):
        data, scaler = (b, a) if op == _SUM and axis == _ROW else (a, b)
        along = {_ROW: 1, _COLUMN: 0}.get(axis)
        found[POSITIONS] |= spoilt(data)[POSITIONS].any(along, keepdims=True) | spoilt(scaler).any()
    elif op in (_TRANSPOSE, _TRANSPOSE_FACES):
        found |= spoilt(a)[_before_transposing(op)]
    else:
        found |= spoilt(a) | spoilt(b)
    return found


def added_onto(deed: Deed) -> int:
    """The deed whose result this one adds its own to, or 0."""
    return _parts(deed)[-1] if deed.kind == Kind.MATRIX else 0


def _parts(deed: Deed) -> tuple[int, int, int, int, int]:
    """Its operation and axis, and the deeds of its two operands and of what it adds onto."""
    op, axis, reuse = deed.operation & 0x7F, deed.operation >> 8 & 0xFF, deed.operation >> 16
    a = deed.before if reuse == _DEST_AS_A else deed.a
    b = deed.before if reuse == _DEST_AS_B else deed.b
    if op in (_TRANSPOSE, _TRANSPOSE_FACES):
        return op, axis, deed.before, 0, 0
    if op not in (*_SIGNS, _MATMUL, _SUM, _MAX):
        return op, axis, b if axis else a, 0, 0
    adds = not reuse and (deed.adds or op not in (_ADD, _SUB))
    return op, axis, a, b, deed.before if adds else 0


def _matrix(deeds: Deeds, deed: Deed, position: int) -> Working:
    def shown(word: Word) -> str:
        return number_in_words(deeds.result(word.deed)[word.position].item())

    op, axis, a, b, before = _parts(deed)
    onto = Word(before, position) if before else None
    plus = f", adds that onto {shown(onto)}" if onto else ""
    row, column = row_and_column(position)
    if op in _SIGNS:
        left, right = Word(a, position), Word(b, position)
        return Working(
            f"works out {shown(left)} {_SIGNS[op]} {shown(right)}{plus}", [left, right], onto
        )
    if op == _MATMUL:
        across, down = POSITIONS[row], POSITIONS[:, column]
        factors = deeds.result(b)[across], deeds.result(a)[down]
        # An infinity times a zero must count as the largest too.
        k = _largest(factors[0].astype(float) * factors[1].astype(float))
        left, right = Word(b, int(across[k])), Word(a, int(down[k]))
        text = (
            f"sums the {SIDE} products of row {row} and column {column}, of which the largest is "
            f"{shown(left)} {_SIGNS[_MUL]} {shown(right)}{plus}"
        )
        return Working(text, [left, right], onto)
    if op in (_TRANSPOSE, _TRANSPOSE_FACES):
        source = int(_before_transposing(op)[position])
        text = f"transposes the register, which moves it from {position_in_words(source)}"
        return Working(text, [Word(a, source)])
    if op not in (_SUM, _MAX):
        return Working("copies it", [Word(a, position)])

    if (axis != _COLUMN and column) or (axis != _ROW and row):
        return Working("", [], onto)
    data, scaler = (b, a) if op == _SUM and axis == _ROW else (a, b)
    group, name = {
        _ROW: (POSITIONS[row], f"row {row}"),
        _COLUMN: (POSITIONS[:, column], f"column {column}"),
    }.get(axis, (POSITIONS.reshape(-1), "the tile"))
    values = deeds.result(data)[group]
    chosen = Word(data, int(group[_largest(values) if op == _SUM else np.argmax(values)]))
    # Of the scaler only the first row of each face counts, as in card/math/reduce.cpp.
    face = chosen.position // _FACE_VALUES % (2 if op == _SUM and axis == _ROW else 4)
    scale = Word(scaler, face * _FACE_VALUES + row_and_column(chosen.position)[axis == _ROW] % 16)
    if op == _SUM:
        text = f"sums {name}, whose largest term is {shown(chosen)}, scales by {shown(scale)}{plus}"
    else:
        against = f", compares that with {shown(onto)}" if onto else ""
        text = f"takes the maximum of {name}, {shown(chosen)}, scales by {shown(scale)}{against}"
    return Working(text, [chosen, scale], onto)


def _vector(deeds: Deeds, deed: Deed, position: int) -> Working:
    name, count, chooses = _card.vector_operation(deed.operation)
    source = int(deeds.sources(deed)[position]) if chooses or count is None else ~0
    if source == _NO_RESULT or (
        count is not None and not deed.faces >> position // _FACE_VALUES & 1
    ):
        return Working("", [], Word(deed.before, position) if deed.before else None)
    words = "".join(f" {c.lower()}" if c.isupper() else c for c in name[1:]).strip()
    text = f"runs the vector operation `{words}`"
    if count is None:
        operands = [Word(*divmod(source, _TILE_VALUES))] if source >= _TILE_VALUES else []
    else:
        makers = (deed.a, deed.b, deed.c)[:count]
        operands = [Word(maker, position) for n, maker in enumerate(makers) if source >> n & 1]
    values = " and ".join(
        number_in_words(deeds.result(one.deed)[one.position].item()) for one in operands
    )
    if operands and count is None:
        where = position_in_words(operands[0].position)
        return Working(f"{text}, whose weightiest operand is {values} from {where}", operands)
    return Working(f"{text}{values and f' on {values}'}", operands)


def _before_transposing(op: int) -> NDArray[np.int_]:
    """For each position in dest, the one that its value came from."""
    faces = np.arange(4 * _FACE_VALUES).reshape(2, 2, 16, 16).swapaxes(2, 3)
    return (faces.swapaxes(0, 1) if op == _TRANSPOSE else faces).reshape(-1)


def _largest(values: NDArray[Any]) -> int:
    """By size. A NaN is larger than any number."""
    return int(np.argmax(np.abs(values.astype(float))))

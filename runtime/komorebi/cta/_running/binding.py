"""Matching a launch's arguments to a kernel's parameters."""

import itertools
import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from komorebi._base import arguments
from komorebi.cta._language import form as f
from komorebi.cta._language.printer import signature, type_text
from komorebi.cta._source import LaunchError

Array = NDArray[Any]
# numpy has no bfloat16 of its own, so a float32 array may stand for one.
DTYPES = {
    "f32": "float32",
    "f16": "float16",
    "bf16": "float32",
    "i32": "int32",
    "i8": "int8",
    "bool": "bool",
}
_MOST_BYTES = 1 << 30


class WrongType(LaunchError, TypeError):
    """An argument is of the wrong kind or dtype."""


@dataclass(frozen=True)
class Binding:
    arrays: dict[str, Array]
    owners: dict[str, str]
    """For each tensor, the first parameter that was given the same array."""
    words: dict[str, int]
    """The 32 bits of each scalar."""
    extents: dict[str, int]


def bind(form: f.Form, arguments: Sequence[object]) -> Binding:
    if len(arguments) != len(form.parameters):
        raise WrongType(
            f"{signature(form)} takes {len(form.parameters)} arguments, not {len(arguments)}."
        )
    arrays, words, outputs = {}, {}, form.outputs
    for parameter, given in zip(form.parameters, arguments, strict=True):
        if isinstance(parameter, f.Memory):
            arrays[parameter.name] = _array(parameter, given, parameter in outputs)
        else:
            words[parameter.name] = _word(parameter, given)
    extents = _extents(form, arrays)
    for name, multiple in form.multiples.items():
        if (size := {**form.constants, **extents}[name]) % multiple:
            raise LaunchError(
                f"`{form.name}` promises with @aligned that {name} is a multiple of {multiple}, "
                f"but {name} is {size}."
            )
    return Binding(arrays, _owners(form, arrays), words, extents)


def _array(tensor: f.Memory, given: object, is_output: bool) -> Array:
    declared, dtype = f"`{tensor.name}` is a {type_text(tensor)}", DTYPES[tensor.type]
    if not isinstance(given, np.ndarray):
        raise WrongType(f"{declared}, and needs a numpy array, not {arguments.shown(given)}.")
    if given.dtype.name != dtype and (tensor.type, given.dtype.name) != ("bf16", "bfloat16"):
        raise WrongType(
            f"{declared}, but the array is {given.dtype.name}. Make it with dtype=np.{dtype}."
        )
    if given.ndim != len(tensor.shape):
        raise LaunchError(f"{declared}, but the array has the shape {given.shape}.")
    if not 0 < given.nbytes <= _MOST_BYTES:
        raise LaunchError(
            f"`{tensor.name}` has the shape {given.shape}, but a tensor holds "
            "from one element to 1 GB."
        )
    if is_output and not given.flags.writeable:
        raise LaunchError(f"The kernel stores to `{tensor.name}`, but that array is read-only.")
    return np.asarray(given)


def _word(scalar: f.Scalar, given: Any) -> int:
    if isinstance(given, np.ndarray) and given.ndim == 0:
        given = given[()]
    kind = numbers.Real if scalar.type in f.FLOATS else numbers.Integral
    is_bool = isinstance(given, bool | np.bool_)
    if not (is_bool if scalar.type == "bool" else isinstance(given, kind) and not is_bool):
        raise WrongType(
            f"`{scalar.name}` is a scalar {scalar.type}, and cannot be {arguments.shown(given)}."
        )
    if scalar.type in f.FLOATS:
        try:
            with np.errstate(over="ignore"):
                return int(np.float32(float(given)).view(np.uint32))
        except OverflowError:
            raise LaunchError(f"`{scalar.name}` is too large for any float.") from None
    half = 1 << 8 * f.BYTES[scalar.type] - 1
    if not -half <= int(given) < half:
        raise LaunchError(
            f"`{scalar.name}` is an {scalar.type}, from {-half} to {half - 1}, not {given}."
        )
    return int(given) % 2**32


def _extents(form: f.Form, arrays: dict[str, Array]) -> dict[str, int]:
    found: dict[str, tuple[int, str]] = {}
    for tensor in form.tensors:
        shape = arrays[tensor.name].shape
        for length, size in zip(tensor.shape, shape, strict=True):
            if isinstance(length, f.Scalar):
                first, where = found.setdefault(length.name, (size, tensor.name))
                if first != size:
                    raise LaunchError(
                        f"{length.name} is {first} in `{where}` but {size} in `{tensor.name}`, and "
                        "one name means one size."
                    )
            elif f.known(length) != size:
                raise LaunchError(
                    f"`{tensor.name}` is a {type_text(tensor)}, but the array has "
                    f"the shape {shape}."
                )
    return {name: size for name, (size, _) in found.items()}


def _owners(form: f.Form, arrays: dict[str, Array]) -> dict[str, str]:
    """One array given twice is one tensor on the card, so a kernel can work in place."""
    owners, outputs = {name: name for name in arrays}, form.outputs
    for a, b in itertools.combinations(form.tensors, 2):
        first, second = arrays[a.name], arrays[b.name]
        if a.type == b.type and first.__array_interface__ == second.__array_interface__:
            owners[b.name] = owners[a.name]
        elif (a in outputs or b in outputs) and np.shares_memory(first, second):
            raise LaunchError(
                f"The arrays for `{a.name}` and `{b.name}` overlap, and the kernel stores to "
                "one of them. Pass the very same array, or a copy."
            )
    return owners

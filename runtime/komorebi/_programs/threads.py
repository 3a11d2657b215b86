"""Checks on a program's threads and ports."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from komorebi._base import arguments, chip, sources
from komorebi.thread import Thread

_LARGEST_REGION = 2**32 - 2**25
_LONGEST_DEADLINE = 60

Server = tuple[int, int]


@dataclass(frozen=True)
class Ports:
    serve: dict[int, Server] | None
    noc: int


def clusters_named(cluster: object, clusters: object, taken: Collection[int]) -> list[int]:
    given = [cluster] if clusters is None else arguments.listed(clusters, "clusters", "numbers")
    numbers = [
        arguments.whole(number, "a thread's cluster", 1, chip.LAST_CLUSTER) for number in given
    ]
    if not numbers:
        raise ValueError("clusters is empty; name some of 1, 2 and 3")
    for index, number in enumerate(numbers):
        if number in taken or number in numbers[:index]:
            raise ValueError(f"cluster {number} already has a thread, and can run only one")
    return numbers


def threads(
    clusters: list[int],
    sources: object,
    regions: object,
    words: object,
    deadline: object,
    includes: object,
    defines: Mapping[str, str],
    prefetch: object,
) -> list[Thread]:
    files = _paths(() if sources is None else sources, "sources")
    if not files:
        raise ValueError("a thread needs sources: a list of its C files")
    declared = arguments.mapping(regions, "regions", "sizes or arrays by name")
    if not 1 <= len(declared) <= chip.THREAD_REGIONS:
        raise ValueError(
            f"a thread needs 1 to {chip.THREAD_REGIONS} regions, such as regions={{'out': 64}}, "
            f"not {len(declared)}"
        )
    given = arguments.listed(words, "words", "numbers")
    if len(given) > chip.THREAD_WORDS:
        raise ValueError(f"words holds {len(given)} words, but at most {chip.THREAD_WORDS} fit")
    seconds = arguments.seconds(deadline, "deadline")
    if not 0 < seconds <= _LONGEST_DEADLINE:
        raise ValueError(
            f"a thread's deadline must be above 0 and at most {_LONGEST_DEADLINE} s, "
            f"not {seconds:g}"
        )
    fields = (
        files,
        {name: _region(name, value) for name, value in declared.items()},
        tuple(_word(word, index) for index, word in enumerate(given)),
        seconds,
        _paths(includes, "includes"),
        defines,
        arguments.choice(prefetch, "prefetch", ("documented", "keep")),
    )
    return [Thread(cluster, *fields) for cluster in clusters]


def _paths(given: object, name: str) -> tuple[Path, ...]:
    paths = [given] if isinstance(given, str | os.PathLike) else given
    listed = arguments.listed(paths, name, "paths")
    return tuple(dict.fromkeys(sources.as_path(path, f"each of {name}") for path in listed))


def _word(word: object, index: int) -> int:
    number = int(word) if isinstance(word, bool | np.bool_) else word
    return arguments.whole(number, f"words[{index}]", 0, arguments.LARGEST_WORD)


def _region(name: object, value: object) -> int | NDArray[np.uint8]:
    if not isinstance(name, str):
        raise arguments.WrongKind(f"a region's name must be a string, not {name!r}")
    if isinstance(value, int | np.integer):
        return arguments.whole(value, f"the size of region {name!r}", 1, _LARGEST_REGION)
    is_array = isinstance(value, np.ndarray) and not value.dtype.hasobject
    if not (is_array or isinstance(value, bytes | bytearray | memoryview)):
        raise arguments.WrongKind(
            f"region {name!r} must be a number of bytes, bytes, or a numpy array of numbers, "
            f"not {arguments.shown(value)}"
        )
    assert isinstance(value, np.ndarray | bytes | bytearray | memoryview)
    raw = np.frombuffer(value.tobytes() if isinstance(value, np.ndarray) else bytes(value), "u1")
    arguments.whole(raw.size, f"the size of region {name!r}", 1, _LARGEST_REGION)
    return raw


def ports(serve: object, noc: object) -> Ports:
    which = arguments.whole(noc, "noc", 0, 1)
    if serve is None:
        return Ports(None, which)
    given = arguments.mapping(serve, "serve", "(cluster, X280 core) by Tensix core")
    if not given:
        raise ValueError("serve is empty; leave it out to share the grid among all X280 cores")
    return Ports(given, which)


def servers(declared: Ports | None, clusters: Collection[int]) -> list[Server | None] | None:
    """For each Tensix core, who serves it. None if the program has no ports."""
    if declared is None:
        return None
    if not clusters:
        raise ValueError("the program has ports, but no thread to serve them")
    if declared.serve is None:
        cores = [
            (cluster, core) for cluster in sorted(clusters) for core in range(chip.CLUSTER_CORES)
        ]
        return [cores[tensix * len(cores) // chip.CORES] for tensix in range(chip.CORES)]
    found: list[Server | None] = [None] * chip.CORES
    for key, value in declared.serve.items():
        tensix = arguments.whole(key, "a Tensix core in serve", 0, chip.CORES - 1)
        pair = arguments.listed(value, f"serve[{tensix}]", "two numbers, (cluster, X280 core)")
        if len(pair) != 2:
            raise ValueError(f"serve[{tensix}] must be (cluster, X280 core), not {value}")
        cluster = arguments.whole(pair[0], f"the cluster in serve[{tensix}]", 1, chip.LAST_CLUSTER)
        if cluster not in clusters:
            raise ValueError(f"serve[{tensix}] names cluster {cluster}, which has no thread")
        core = arguments.whole(
            pair[1], f"the X280 core in serve[{tensix}]", 0, chip.CLUSTER_CORES - 1
        )
        found[tensix] = cluster, core
    return found

"""The process in which a Python answer runs, and the plain data that crosses to and from it.

This file is the child's whole program, so it imports nothing of ours.
"""

import base64
import json
import linecache
import numbers
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping, Set
from decimal import Decimal
from types import SimpleNamespace
from typing import Any

import numpy as np

CPU_SECONDS = 5
MEMORY_BYTES = 2**30
OUTPUT_BYTES = 2**24
STARTED = b" "  # opens the reply, before any of the answer has run


def encode(value: object, tag_of: Callable[[object], Any] | None = None) -> Any:
    """`tag_of` gives the plain data that stands for a value of another kind, and otherwise None."""
    if tag_of and (tag := tag_of(value)) is not None:
        return {"tag": tag}
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, tuple):
        return {"tuple": encode(list(value), tag_of)}
    if isinstance(value, Mapping):
        return {"dict": [encode(list(pair), tag_of) for pair in value.items()]}
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return {"array": [value.dtype.str, value.shape, base64.b64encode(value.tobytes()).decode()]}
    if isinstance(value, np.ndarray):  # of objects, text or records
        return encode(value.tolist(), tag_of)
    # Also a range, a deque or a generator. A set would come back in an order that nobody chose.
    if isinstance(value, Iterable) and not isinstance(value, Set):
        return [encode(item, tag_of) for item in value]
    raise TypeError(
        f"a {type(value).__name__} is not plain data: use numbers, text, lists, tuples, "
        "dicts and numeric arrays"
    )


def decode(value: Any, tagged: Callable[[Any], object] | None = None) -> Any:
    match value:
        case list():
            return [decode(item, tagged) for item in value]
        case {"tuple": list(items)}:
            return tuple(decode(items, tagged))
        case {"dict": list(pairs)}:
            return dict(decode(pairs, tagged))
        case {"array": [str(dtype), list(shape), str(data)]} if np.dtype(dtype).kind in "biuf":
            return np.frombuffer(base64.b64decode(data), dtype).reshape(shape).copy()
        case {"tag": tag} if tagged:
            return tagged(tag)
        case dict():
            raise ValueError("not plain data")
    return value


def run(
    file: str,
    source: str,
    function: str,
    calls: list[Any],
    wrapper: str,
    serve: Callable[[bytes], bytes] | None = None,
) -> dict[str, Any]:
    """`wrapper` may define `wrap`, `GIVEN` and `FLAGS`, and call `serve` through `PROCESS`."""
    ours: dict[str, Any] = {}

    def ask(request: object) -> Any:
        assert serve
        return json.loads(serve(json.dumps(request).encode()))

    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    try:
        exec(wrapper, ours)
        ours["PROCESS"] = SimpleNamespace(ask=ask, encode=encode, decode=decode)
        names: dict[str, Any] = {"__name__": "__main__", **ours.get("GIVEN", {})}
        exec(compile(source, file, "exec", ours.get("FLAGS", 0)), names)
        if not callable(names.get(function)):
            return {"error": f"The cell must define a function named {function}."}
        called = ours["wrap"](names[function]) if wrapper else names[function]
        return {"results": [encode(called(*arguments)) for arguments in decode(calls)]}
    except BaseException as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if frame.filename == file]
        return {"error": "".join(report.format(chain=False)).rstrip()}


def _served_over(descriptor: int) -> Callable[[bytes], bytes]:
    """A request and its reply are a line each."""
    requests, replies = os.fdopen(descriptor, "wb"), os.fdopen(descriptor, "rb", closefd=False)

    def serve(request: bytes) -> bytes:
        requests.write(request + b"\n")
        requests.flush()
        return replies.readline()

    return serve


def _become(user: int) -> None:
    """Python may be installed where only root can go, so imports then go by open folders."""
    folders = (os.path.dirname(np.__file__), os.path.dirname(os.__file__))  # noqa: PTH120
    held = {folder: f"/proc/self/fd/{os.open(folder, os.O_RDONLY)}" for folder in folders}
    packages = (vars(module).get("__path__") for module in sys.modules.values())
    for paths in [sys.path, *packages]:
        if isinstance(paths, list) and sys.platform == "linux":
            for folder, way_in in held.items():
                paths[:] = [re.sub(rf"^{re.escape(folder)}(?=/|$)", way_in, one) for one in paths]
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def main() -> None:
    import resource  # here, since a notebook imports this file and not every Python has it

    request = json.load(sys.stdin)
    if descriptor := request.pop("channel"):
        request["serve"] = _served_over(descriptor)
    for kind, limit in [
        (resource.RLIMIT_FSIZE, OUTPUT_BYTES),
        (resource.RLIMIT_NOFILE, 32),
        (resource.RLIMIT_CORE, 0),
        *([(resource.RLIMIT_AS, MEMORY_BYTES)] if sys.platform == "linux" else []),
    ]:
        resource.setrlimit(kind, (limit, limit))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 1))
    if sys.argv[1:]:
        _become(int(sys.argv[1]))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or it would pass for the answer's exception
    os.write(1, STARTED)
    # What the answer prints must not mix with the reply.
    with os.fdopen(os.dup(1), "w") as reply:
        os.dup2(2, 1)
        json.dump(run(**request), reply)


if __name__ == "__main__":
    main()

"""The translated clang and lld as the toolchain's `Compiler`. The site ships this module."""

import gzip
import importlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from komorebi._errors import CompilerFailed, ProgramError
from komorebi._toolchain.compiler import Outcome

# A browser's stack is too small for clang's own limits on recursion. When it overflows, these are
# tried in turn, so that clang can name the line.
_SHALLOWER_DEPTHS = (128, 32)
# The figures are those of process/program.js and process/open_file.js.
_PAST_A_LIMIT = {
    "memory": "needed over 512 MB to compile, the limit in a browser. Look for a huge array.",
    "file size": (
        "compiles to a file that is too large: over 32 MB, the limit. Look for a huge array."
    ),
    "stack": "is nested too deeply to compile in a browser. Look for a very long expression.",
}


@dataclass(frozen=True)
class TranslatedCompiler:
    """`run` takes and gives JSON, as `Compiler.runJson` in loader/compiler.js does."""

    version: str
    library: Path
    run: Callable[[str], str]

    def start(self, arguments: Sequence[str], folder: Path) -> "_Call":
        return _Call(self.run, arguments, folder.absolute())


@dataclass(frozen=True)
class _Call:
    run: Callable[[str], str]
    arguments: Sequence[str]
    folder: Path

    def wait(self, source: str) -> Outcome:
        result = self._result()
        for depth in _SHALLOWER_DEPTHS:
            if result.get("stop") == "stack" and self.arguments[0] == "clang":
                result = self._result(f"-ftemplate-depth={depth}", f"-fconstexpr-depth={depth}")
        stop = result.get("stop")
        if stop is None:
            return Outcome(result["status"] == 0, result["output"])
        if stop in _PAST_A_LIMIT:
            raise ProgramError(f"{source} {_PAST_A_LIMIT[stop]}")
        if stop == "download":
            raise CompilerFailed(result["detail"])
        crash = f"The compiler crashed while it worked on {source}: {result['detail']}."
        raise CompilerFailed(f"{crash}\n\n{result['output']}".strip())

    def _result(self, *more: str) -> dict[str, Any]:
        request = {"command": [*self.arguments, *more], "folder": str(self.folder)}
        return dict(json.loads(self.run(json.dumps(request))))

    def end(self) -> None:
        """Nothing runs outside `wait`."""


def under_pyodide() -> TranslatedCompiler:
    try:
        attached = importlib.import_module("_komorebi_compiler")  # by loader/pyodide.js
    except ImportError:
        raise CompilerFailed("This Python was started without the kernel compiler.") from None
    return TranslatedCompiler(attached.version, Path(attached.library), attached.run)


def gunzip(packed: Any) -> Any:
    """From one Uint8Array to another, for the loader."""
    return importlib.import_module("pyodide.ffi").to_js(gzip.decompress(packed.to_bytes()))

"""A packed compiler in a Deno process, for the profile and the tests."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from komorebi._toolchain.native import NativeCompiler
from web.compiler.komorebi_translated import TranslatedCompiler

HERE = Path(__file__).parent
DENO_ENVIRONMENT = os.environ | {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}


def deno_command(script: Path, *arguments: object) -> list[str]:
    options = ["--quiet", "--no-config", "--no-remote", "--allow-read", "--allow-write"]
    deno = import_module("deno").find_deno_bin()
    return [deno, "run", *options, str(script), *map(str, arguments)]


@contextmanager
def hosted(pack: Path) -> Iterator[TranslatedCompiler]:
    """Its headers seem to be where the native compiler's are, since their paths go into images."""
    library = NativeCompiler().library
    command = deno_command(
        HERE / "packing/serve.js", (pack / "index.js").resolve().as_uri(), library
    )
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=DENO_ENVIRONMENT, text=True
    ) as process:

        def ask(line: str) -> str:
            assert process.stdin
            assert process.stdout
            print(line, file=process.stdin, flush=True)
            if answer := process.stdout.readline():
                return str(answer)
            raise RuntimeError(f"Deno ended with status {process.wait()}.")

        try:
            yield TranslatedCompiler(json.loads(ask("version")), library, ask)
        finally:
            process.kill()

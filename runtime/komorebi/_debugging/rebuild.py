"""Building a kernel or a thread again for the debugger, from the text that it was built from."""

import hashlib
import os
from pathlib import Path

from komorebi._base import chip
from komorebi._toolchain import cache, includes, thread_build, tools
from komorebi._toolchain.binary import Binary, KernelBinary
from komorebi._toolchain.scratch import scratch_folder

# Where a twin has its globals and its stack: away from every address of the real one's.
TWIN_LOCAL_BASE = chip.LOCAL_BASE + (1 << 20)
TWIN_IMAGE_BASE = chip.THREAD_IMAGE_BASE // 2

_VARIABLES = ("-g", "-gdwarf-4", "-fstandalone-debug", "-gno-column-info")
_TWIN = ("-O0", "-fno-omit-frame-pointer", "-DKM_TWIN")
_TWIN_ADDRESSES = (
    f"--defsym=km_local_base={TWIN_LOCAL_BASE}",
    f"--defsym=km_image_base={TWIN_IMAGE_BASE}",
)


def with_variables(binary: Binary, twin: bool) -> bytes | None:
    """An ELF file that describes its variables, or None if that does not build.

    It has the same code, unless it is the `twin`, which is not optimised.
    """
    recipe = binary.recipe
    flags = (*_VARIABLES, *(_TWIN if twin else ()))
    described = [flags, recipe.names, recipe.options, recipe.search, binary.sources]
    key = hashlib.sha256(tools.identity() + repr(described).encode()).hexdigest()
    if elf := cache.fetch(key):
        return elf
    with scratch_folder() as scratch:
        if elf := _built(binary, flags, _TWIN_ADDRESSES if twin else (), scratch):
            cache.store(key, elf)
    return elf


def _built(
    binary: Binary, flags: tuple[str, ...], addresses: tuple[str, ...], scratch: Path
) -> bytes | None:
    recipe, root = binary.recipe, scratch / "sources"

    # The files may have been edited or deleted since, so a copy of their folders stands in.
    def mirrored(path: str | Path) -> Path:
        return root / os.path.normpath(recipe.folder.absolute() / path).lstrip("/")

    def run(arguments: list[str]) -> bool:
        return tools.run(arguments, mirrored("."), binary.name).succeeded

    for name, text in binary.sources.items():
        mirrored(name).parent.mkdir(parents=True, exist_ok=True)
        mirrored(name).write_text(text, "utf-8", "replace")
    search = [mirrored(path) if path.is_absolute() else path for path in recipe.search]
    options = [*recipe.options, *includes.search_options(search), *flags]
    options.append(f"-ffile-prefix-map={root}=")
    if isinstance(binary, KernelBinary):
        extras = ((), includes.ON_DEMAND, (*includes.ON_DEMAND, *includes.SFPI))
        attempts = ([*options, *extra] for extra in extras)
        built = any(run(tools.compile_arguments(binary.name, one, scratch)) for one in attempts)
        link = tools.link_arguments(scratch)
    else:
        objects = {name: scratch / f"{number}.o" for number, name in enumerate(recipe.names)}
        built = all(
            run(thread_build.compile_arguments(f"./{name}", options, target))
            for name, target in objects.items()
        )
        link = thread_build.link_arguments(
            [thread_build.library(scratch), *objects.values()], scratch
        )
    if not (built and run([link[0], *_without(link[1:], addresses), *addresses])):
        return None
    return Path(link[-1]).read_bytes()


def _without(arguments: list[str], settings: tuple[str, ...]) -> list[str]:
    names = tuple(setting.rpartition("=")[0] for setting in settings)
    return [argument for argument in arguments if not argument.startswith(names)]

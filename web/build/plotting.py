"""matplotlib, and the two compiled packages that it needs.

Their makers publish no wheel for WebAssembly, and Pyodide's own builds are on no registry. So we
take the Python from each one's wheel for Linux, and compile its modules from its sdist. Only what
draws a PNG is compiled: there is no `matplotlib.tri`, and Pillow has no other format's library.
"""

from pathlib import Path

from web.build import cache, downloads, extensions, tools

# matplotlib 3.11 would need HarfBuzz and libraqm too.
_MATPLOTLIB = "matplotlib==3.10.9"
_PILLOW = "pillow==13.0.0"
_KIWISOLVER = "kiwisolver==1.5.1"
# FreeType's makers use no registry. This package holds their release 2.13.3.
_FREETYPE = "freetype2@2.1.0"

_FLAGS = ["-O1", "-w"]
_FREETYPE_DRIVERS = {
    "autofit/autofit": "FT_Module_Class, autofit_module_class",
    "truetype/truetype": "FT_Driver_ClassRec, tt_driver_class",
    "psnames/psnames": "FT_Module_Class, psnames_module_class",
    "sfnt/sfnt": "FT_Module_Class, sfnt_module_class",
    "smooth/smooth": "FT_Renderer_Class, ft_smooth_renderer_class",
    "raster/raster": "FT_Renderer_Class, ft_raster1_renderer_class",
    "gzip/ftgzip": None,
}
_FREETYPE_BASE = "ftbase ftbbox ftbitmap ftdebug ftglyph ftinit ftmm ftsystem fttype1"
_AGG = (
    "bezier_arc curves image_filters trans_affine vcgen_contour vcgen_dash vcgen_stroke "
    "vpgen_segmentator"
)


def linux_wheels() -> list[Path]:
    platforms = ["manylinux_2_28_x86_64", "manylinux2014_x86_64"]
    return downloads.wheels("linux-wheels", [_MATPLOTLIB, _PILLOW, _KIWISOLVER], platforms)


def freetype() -> Path:
    return downloads.npm_package(_FREETYPE) / "vendor/freetype"


def licences() -> list[Path]:
    """Those that matplotlib's wheel does not hold."""
    root = downloads.source(_MATPLOTLIB)
    fonts = root / "lib/matplotlib/mpl-data/fonts/ttf/LICENSE_DEJAVU"
    return [*sorted(root.glob("LICENSE/LICENSE_*")), fonts, root / "extern/agg24-svn/src/copying"]


def modules() -> dict[str, bytes]:
    with cache.held("plotting") as folder:
        build = extensions.Build(folder)
        _matplotlib(build)
        _pillow(build)
        _kiwisolver(build)
        return build.run()


def _matplotlib(build: extensions.Build) -> None:
    root = downloads.source(_MATPLOTLIB)
    agg = root / "extern/agg24-svn"
    headers = [tools.site_packages() / "pybind11/include", agg / "include", freetype() / "include"]
    flags = [
        *_FLAGS,
        "-std=c++17",
        "-Wno-c++11-narrowing",
        '-DFREETYPE_BUILD_TYPE="local"',
        *(f"-I{h}" for h in headers),
    ]

    def own(*names: str) -> list[str]:
        return build.compile((root / f"src/{name}.cpp" for name in names), flags)

    drawing = build.compile((agg / f"src/agg_{name}.cpp" for name in _AGG.split()), flags)
    drawing += own("py_converters")
    build.link("matplotlib._c_internal_utils", own("_c_internal_utils"))
    build.link("matplotlib._image", own("_image_wrapper") + drawing)
    build.link("matplotlib._path", own("_path_wrapper") + drawing)
    build.link(
        "matplotlib.backends._backend_agg", own("_backend_agg", "_backend_agg_wrapper") + drawing
    )
    build.link("matplotlib.ft2font", own("ft2font", "ft2font_wrapper") + _freetype(build))


def _freetype(build: extensions.Build) -> list[str]:
    text = "".join(f"FT_USE_MODULE({one})\n" for one in _FREETYPE_DRIVERS.values() if one)
    listed = build.write("freetype_modules.h", text)
    names = [*(f"base/{name}" for name in _FREETYPE_BASE.split()), *_FREETYPE_DRIVERS]
    flags = ["-DFT2_BUILD_LIBRARY", f'-DFT_CONFIG_MODULES_H="{listed}"', f"-I{freetype()}/include"]
    return build.compile((freetype() / f"src/{name}.c" for name in names), [*_FLAGS, *flags])


def _pillow(build: extensions.Build) -> None:
    root = downloads.source(_PILLOW) / "src"
    # zlib itself is part of Pyodide. Its headers must not bring the host's others along.
    for header in ("zlib.h", "zconf.h"):
        build.write(header, (tools.prefix() / "include" / header).read_text("utf-8"))
    names = ["_imaging", "decode", "display", "encode", "map", "outline", "path"]
    sources = [*(root / f"{name}.c" for name in names), *sorted(root.glob("libImaging/*.c"))]
    version = f'-DPILLOW_VERSION="{_PILLOW.rpartition("=")[2]}"'
    build.link("PIL._imaging", build.compile(sources, [*_FLAGS, "-DHAVE_LIBZ", "-I.", version]))


def _kiwisolver(build: extensions.Build) -> None:
    root = downloads.source(_KIWISOLVER)
    flags = [*_FLAGS, "-std=c++17", f"-I{root}", f"-I{tools.site_packages()}/cppy/include"]
    build.link("kiwisolver._cext", build.compile(sorted(root.glob("py/src/*.cpp")), flags))

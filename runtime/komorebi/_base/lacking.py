"""Which names are tt-metal's, so that a kernel is told when the virtual card lacks one."""

import functools
import re
from pathlib import Path

# What is known by its look, and so is not in tt_metal_names.txt.
HEADERS = re.compile(
    r"(api|internal|experimental|hostdev\w*|debug|tools|tt[-_]metal\w*|tt_stl|noc|sfpu|llk_sfpu"
    r"|sanitizer|compute_kernel_api|accessor)/.*|(ckernel|llk_|sfpi|risc_|tensix|dataflow_"
    r"|compute_kernel|noc_|dev_m|eth_|chlkc|cmath_|lltt)\w*\.h(pp)?"
)
# Those that a kernel gets on demand, on math and on pack.
SFPI_NAMES = (
    r"v(Float|U?Int|Bool|S?Mag|Const|Lut)\w*|sFloat16\w|dst_reg|v_(if|block)|SfpuType"
    r"|SFPU_(UNARY|BINARY|TERNARY)_(CALL|INIT)\w*|_?llk_math_eltwise_(\w+ary_)?sfpu_\w+"
)
FAMILIES = re.compile(
    r"_?(llk|calculate|sfpu|init_sfpu|sfpi)(_\w+)?|TTI?_[A-Z]\w+|SFPU_\w+|p_(sfp|gpr)\w*"
    r"|\w+_(ADDR32|SHAMT|RMW)|STREAM_\w+_REG_INDEX|lltt|experimental|(un)?packer|MAIN"
    # SFPI, whose headers come with Tenstorrent's compiler.
    rf"|{SFPI_NAMES}|s2vFloat\w*|sLut\w+|l_reg|LRegs|lut(2|2?_sign)"
    r"|SFP\w+_(MOD\d|IMM\d*|RND|ADDR|DEST|SRC)_\w+|CREG_IDX_\w+|__builtin_rvtt_\w+"
)


def is_tt_metals_header(name: str) -> bool:
    return bool(HEADERS.fullmatch(name)) or is_listed(name)


def is_tt_metals(name: str, scope: str = "") -> bool:
    """`scope` is the class, enum or namespace in which the name was looked for."""
    if scope in ("", "ckernel"):
        return (
            bool(FAMILIES.fullmatch(name))
            or is_listed(name)
            or (scope, name) == ("ckernel", "math")
        )
    return bool(FAMILIES.fullmatch(scope)) or is_listed(f"{scope}::{name}")


def is_listed(name: str) -> bool:
    return name in _listed()


@functools.cache
def _listed() -> frozenset[str]:
    lines = Path(__file__).with_name("tt_metal_names.txt").read_text("utf-8").splitlines()
    return frozenset(name for line in lines if line[:1] != "#" for name in line.split())

"""CTA kernels: a tile language that runs on the card, and compiles to PTX for a GPU."""

from komorebi.cta._kernel import Kernel, compile, compile_all
from komorebi.cta._running.grid import grid
from komorebi.cta._running.launch import Launch
from komorebi.cta._source import CompileError, LaunchError
from komorebi.cta._tuning import Tuning

__all__ = [
    "CompileError",
    "Kernel",
    "Launch",
    "LaunchError",
    "Tuning",
    "compile",
    "compile_all",
    "grid",
]

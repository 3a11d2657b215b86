"""Run C++ kernels on Tenstorrent's Tensix cores, or on a virtual Blackhole card."""

from komorebi import abi, analysis, build, engines, layout, power, session, thread
from komorebi._base.event import Event
from komorebi._debugging.debugger import Debugger
from komorebi._errors import (
    CardBusy,
    CommandRejected,
    CommandTimeout,
    GridTimeout,
    KernelFailed,
    KernelFault,
    KernelSizeError,
    KomorebiError,
    L1BudgetError,
    ProgramError,
    StartError,
    ThreadFailed,
    WaitTimeout,
)
from komorebi._findings import Finding
from komorebi._host.launch import Launch
from komorebi._host.run import Run
from komorebi._host.session import Session
from komorebi._host.tensor import Tensor
from komorebi._programs.buffers import Buffer, BufferPair, Pattern
from komorebi._programs.handlers import Handler
from komorebi._programs.program import Program
from komorebi._tracing.profile import Profile
from komorebi._tracing.trace import Trace

__all__ = [
    "Buffer",
    "BufferPair",
    "CardBusy",
    "CommandRejected",
    "CommandTimeout",
    "Debugger",
    "Event",
    "Finding",
    "GridTimeout",
    "Handler",
    "KernelFailed",
    "KernelFault",
    "KernelSizeError",
    "KomorebiError",
    "L1BudgetError",
    "Launch",
    "Pattern",
    "Profile",
    "Program",
    "ProgramError",
    "Run",
    "Session",
    "StartError",
    "Tensor",
    "ThreadFailed",
    "Trace",
    "WaitTimeout",
    "abi",
    "analysis",
    "build",
    "engines",
    "layout",
    "power",
    "session",
    "thread",
]

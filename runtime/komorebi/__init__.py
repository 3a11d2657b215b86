"""Run C++ kernels on Tenstorrent's Tensix cores, or on a virtual Blackhole card."""

from komorebi import abi, build, engines, layout, power, session, thread
from komorebi._buffers import Buffer, BufferPair, Pattern
from komorebi._driver import Event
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
from komorebi._handlers import Handler
from komorebi._program import Program
from komorebi._run import Launch, Run
from komorebi._session import Session
from komorebi._tensor import Tensor
from komorebi._trace import Trace

__all__ = [
    "Buffer",
    "BufferPair",
    "CardBusy",
    "CommandRejected",
    "CommandTimeout",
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
    "build",
    "engines",
    "layout",
    "power",
    "session",
    "thread",
]

"""Reading a trace, and a tensor's pages. The widgets are built on these, and so can your own be."""

from komorebi._host.stored import StoredTensor
from komorebi._tracing.activity import Lane, is_plain, lanes_of, of_kind, waits_for
from komorebi._tracing.recording import TracedBuffer, TracedTensor

__all__ = [
    "Lane",
    "StoredTensor",
    "TracedBuffer",
    "TracedTensor",
    "is_plain",
    "lanes_of",
    "of_kind",
    "waits_for",
]

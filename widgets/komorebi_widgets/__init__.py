"""Views of what a run did, for JupyterLab and for the book."""

from komorebi_widgets._buffer_view import BufferView

__all__ = ["BufferView"]

"""Views of what a run did, for JupyterLab and for the book."""

from komorebi_widgets._buffer_view import BufferView
from komorebi_widgets._tile_view import TileView

__all__ = ["BufferView", "TileView"]

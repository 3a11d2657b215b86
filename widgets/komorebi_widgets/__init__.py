"""Views of what a run did, for JupyterLab and for the book."""

from komorebi_widgets._buffer_view import BufferView
from komorebi_widgets._card_view import CardView
from komorebi_widgets._coverage_view import CoverageView
from komorebi_widgets._debug_view import DebugView
from komorebi_widgets._tile_view import TileView
from komorebi_widgets._timeline import Timeline

__all__ = ["BufferView", "CardView", "CoverageView", "DebugView", "TileView", "Timeline"]

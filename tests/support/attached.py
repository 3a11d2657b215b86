"""Whether tests can use the `tenstorrent` back end here."""

import os
from pathlib import Path

import pytest

needs_card = pytest.mark.skipif(
    not os.environ.get("TT_METAL_SIMULATOR") and not any(Path("/dev/tenstorrent").glob("[0-9]*")),
    reason="no Tenstorrent card is attached, and TT_METAL_SIMULATOR is not set",
)

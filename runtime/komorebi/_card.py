"""Stands where the extension module is built, which Python imports in preference to this file.

import-linter sees only Python files, and needs this one to place the card among the layers.
"""

raise ImportError("the virtual card has not been built for this Python: install the course again")

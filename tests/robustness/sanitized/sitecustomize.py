"""With this folder on PYTHONPATH, every Python of this environment uses the sanitized card.

AddressSanitizer must be the first library of a process, so Python starts itself again with it
preloaded. Other children, such as the compiler and the browser, run as usual.
"""

import os
import sys
from importlib.machinery import PathFinder

BUILD = os.environ["KM_SANITIZED"]


class SanitizedCard:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "komorebi._card":
            return PathFinder.find_spec(name, [f"{BUILD}/komorebi"])
        return None


if BUILD.startswith(sys.prefix + os.sep):
    if os.environ.pop("LD_PRELOAD", None) != os.environ["KM_SANITIZER_LIBRARIES"]:
        os.environ["LD_PRELOAD"] = os.environ["KM_SANITIZER_LIBRARIES"]
        # Python leaks by design. Reports go to files, since a test may tolerate a child's death.
        os.environ["ASAN_OPTIONS"] = (
            f"detect_leaks=0:allocator_may_return_null=1:handle_abort=1:log_path={BUILD}/report"
        )
        os.environ["UBSAN_OPTIONS"] = f"print_stacktrace=1:log_path={BUILD}/report"
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
    sys.meta_path.insert(0, SanitizedCard)

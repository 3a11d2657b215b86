"""Joins a view's ES modules into one: it is imported from a Blob, which has no neighbours."""

import json
import re
from functools import cache
from pathlib import Path

from komorebi import analysis
from komorebi_widgets import _chip

_STATIC = Path(__file__).with_name("static")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w./]+)";\n', re.MULTILINE)
_JSDOC = re.compile(r"^ */\*\*(?:(?!\*/).)*\*/\n", re.MULTILINE | re.DOTALL)
_CHIP = {
    "columns": _chip.COLUMNS,
    "rows": _chip.ROWS,
    "banks": _chip.DRAM_BANKS,
    "cyclesPerMicrosecond": _chip.CYCLES_PER_MICROSECOND,
    "formats": analysis.formats(),
}


def read(*names: str) -> str:
    return "".join((_STATIC / name).read_text(encoding="utf-8") for name in names)


@cache
def module(name: str) -> str:
    """The module after all that it imports. They share one scope, so their names must differ."""
    texts: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in texts:
            text = read(name)
            for imported in _IMPORT.findall(text):
                add(str(Path(name).parent / imported))
            texts[name] = _JSDOC.sub("", _IMPORT.sub("", text))

    add(name)
    return "".join(texts.values()).replace('JSON.parse("the chip\'s facts")', json.dumps(_CHIP))

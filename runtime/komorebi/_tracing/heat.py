"""A profile as HTML: each source with its lines' cycles beside it.

It has no script and only inline styles, so a saved notebook and the book show it too. The heat
is translucent, and so suits a light page and a dark one.
"""

import html
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from komorebi._base import chip
from komorebi._tracing.profile_rows import ProfileRow, Use

THREADS = "X280 cores"  # the one `cpu` that they all have here
_WORKING, _WAITING = "235,110,20", "60,130,230"
_CONTEXT_LINES = 4
_CELL = "padding:0 .6em;border:0;white-space:pre;"
_TABLE = (
    '<table style="border-collapse:collapse;table-layout:auto;width:auto;margin:0;'
    'font-size:12px;line-height:1.55;color:inherit">'
)

_Cycles = dict[tuple[int, str], tuple[int, int]]  # by line and column: working, waiting


def page(
    heading: str, rows: Sequence[ProfileRow], use: Mapping[str, Use], sources: Mapping[str, str]
) -> str:
    files: dict[str, _Cycles] = defaultdict(dict)
    totals: dict[str, int] = defaultdict(int)
    for row in rows:
        files[row.file][row.line, row.cpu] = row.working, row.waiting
        totals[row.cpu] += row.working + row.waiting
    tables = [
        _source(file, sources[file], files[file], totals) for file in sources if file in files
    ]
    key = (
        f"Colour shows a line's share of its CPU's time: <span style=\"{_heat(_WORKING, 1)}\">"
        f'&nbsp;working&nbsp;</span> or <span style="{_heat(_WAITING, 1)}">&nbsp;waiting&nbsp;'
        "</span>."
    )
    note = key if rows else "Nothing has run yet."
    return (
        # Those two classes keep dollar signs in a source from being set as mathematics.
        '<div class="km-profile tex2jax_ignore mathjax_ignore">'
        f'<p style="margin:.4em 0">{html.escape(heading)} {note}</p>'
        f"{_use(use)}{''.join(tables)}</div>"
    )


def _use(use: Mapping[str, Use]) -> str:
    rows = []
    for name, one in use.items():
        digits = 0 if one.unit.startswith("cycles") else 1
        fill = f"rgba({_WORKING},.55) {one.share:.1%},rgba(128,128,128,.12) 0"
        bar = f"min-width:9em;background:linear-gradient(90deg,{fill});"
        amount = f"{one.used:,.{digits}f} of {one.peak:,.{digits}f} {one.unit}"
        cells = _cell(f"{one.share:.0%}", "right"), _cell("", style=bar), _cell(amount)
        rows.append(_row(_cell(name, tag='th scope="row"'), *cells))
    return _table("Use against the peak", "".join(rows))


def _source(file: str, text: str, cycles: _Cycles, totals: Mapping[str, int]) -> str:
    present = {column for _, column in cycles}
    columns = [name for name in (*chip.CPUS, THREADS) if name in present]
    names = (_cell(name, "center", tag='th colspan="2" scope="colgroup"') for name in columns)
    kinds = [_cell(kind, "right", tag='th scope="col"') for kind in ("working", "waiting")]
    head = _row(*names, _cell("", tag='td colspan="2"')) + _row(
        *kinds * len(columns),
        _cell("line", "right", tag='th scope="col"'),
        _cell("source", tag='th scope="col"'),
    )
    body = _lines(text.rstrip("\n").split("\n"), cycles, columns, totals)
    return _table(file, f"<thead>{head}</thead><tbody>{''.join(body)}</tbody>")


def _lines(
    lines: Sequence[str], cycles: _Cycles, columns: Sequence[str], totals: Mapping[str, int]
) -> Iterator[str]:
    near = range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)
    shown = {line + step for line, _ in cycles for step in near}
    for number, text in enumerate(lines, 1):
        if number not in shown:
            if number == 1 or number - 1 in shown:
                yield _row(_cell("", tag=f'td colspan="{2 * len(columns) + 1}"'), _cell("…"))
            continue
        cells, hottest = [], 0.0
        for column in columns:
            working, waiting = cycles.get((number, column), (0, 0))
            hottest = max(hottest, working / totals[column])
            for count, colour in ((working, _WORKING), (waiting, _WAITING)):
                heat = _heat(colour, count / totals[column])
                cells.append(_cell(f"{count:,}" if count else "", "right", heat))
        code = "font-family:monospace;" + _heat(_WORKING, hottest)
        yield _row(*cells, _cell(str(number), "right"), _cell(text.rstrip(), style=code))


def _heat(colour: str, share: float) -> str:
    return f"background:rgba({colour},{0.55 * share**0.75:.2f});" if share >= 0.005 else ""


def _table(caption: str, content: str) -> str:
    name = html.escape(caption)
    return (
        f'<div role="group" aria-label="{name}" tabindex="0" style="overflow-x:auto;margin:.7em 0">'
        f'<div style="font-weight:bold">{name}</div>{_TABLE}{content}</table></div>'
    )


def _row(*cells: str) -> str:
    return f'<tr style="background:none;border:0">{"".join(cells)}</tr>'


def _cell(text: str, align: str = "left", style: str = "", tag: str = "td") -> str:
    return f'<{tag} style="{_CELL}text-align:{align};{style}">{html.escape(text)}</{tag[:2]}>'

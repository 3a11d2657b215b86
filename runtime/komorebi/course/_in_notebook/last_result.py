"""Saves what sliders and other ipywidgets last showed, which would end with their kernel."""

import uuid
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import publish_display_data

from komorebi.course._in_notebook import html

_NOTE = "These controls need a kernel: run this cell to use them again."


def keep_last_results(shell: InteractiveShell) -> None:
    assert shell.display_formatter
    # By name, because most lessons never import ipywidgets.
    shell.display_formatter.ipython_display_formatter.for_type_by_name(
        "ipywidgets.widgets.domwidget", "DOMWidget", _show
    )


def _show(widget: Any) -> None:
    """The result has an output of its own, because updating the widget's would redraw it."""
    if hasattr(widget, "_ipython_display_"):  # such as our views, which save themselves
        widget._ipython_display_()
        return
    output = f"km-{uuid.uuid4().hex}"

    def save(change: object = None) -> None:
        page = {"text/html": _stand_in(output, widget)}
        publish_display_data(page, transient={"display_id": output}, update=change is not None)

    publish_display_data(*_bundle(widget))
    save()
    for part in _parts(widget):
        part.observe(save, [name for name in ("value", "outputs") if part.has_trait(name)])


def _bundle(widget: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    bundle = widget._repr_mimebundle_() or {}
    return bundle if isinstance(bundle, tuple) else (bundle, {})


def _parts(widget: Any) -> Iterator[Any]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from _parts(child)


def _stand_in(output: str, widget: Any) -> str:
    import ipywidgets

    parts = [part for part in _parts(widget) if not isinstance(part, ipywidgets.Password)]
    settings = ", ".join(
        f"{part.description} = {getattr(part, 'label', part.value)}"
        for part in parts
        if part.has_trait("value") and getattr(part, "description", "")
    )
    result = html.prose(settings) + "".join(map(_result_of, parts))
    script = Path(__file__).with_suffix(".js").read_text("utf-8").replace("the output's id", output)
    return (
        f'<div class="km-last-result" data-waiting="{output}" data-result="{escape(result)}" '
        f"hidden>{html.prose(_NOTE)}</div><script>{script}</script>"
    )


def _result_of(part: Any) -> str:
    import ipywidgets

    match part:
        case ipywidgets.Output():
            return "".join(map(_as_html, part.outputs))
        case ipywidgets.IntProgress() | ipywidgets.FloatProgress():
            done, whole = part.value - part.min, part.max - part.min
            return f'<progress max="{whole}" value="{done}"></progress>'
        case ipywidgets.HTML():
            return str(part.value)
        case ipywidgets.Label():
            return escape(part.value)
    return str(_bundle(part)[0].get("text/html", ""))


def _as_html(output: dict[str, Any]) -> str:
    match output:
        case {"data": {"text/html": page}}:
            return str(page)
        case {"data": {"image/png": picture} as data}:
            described = escape(data.get("text/plain", ""))
            return f'<img alt="{described}" src="data:image/png;base64,{escape(picture)}">'
        case {"data": {"text/plain": text}} | {"text": text}:
            return html.report(text, ())
        case {"ename": kind, "evalue": message}:
            return html.report(f"{kind}: {message}", ())
    return ""

"""`@autotune`, `@launch` and `@aligned`, and the parameters that they speak of."""

from collections.abc import Mapping

from lark import Token

from komorebi.cta._language import form as f
from komorebi.cta._language.parser import Node, place_of
from komorebi.cta._source import Source

_KNOWN = ("autotune", "launch", "aligned")
_DEFAULT_THREADS = 256
_LAUNCH_RANGES = {"threads": (f.LANES, 1024), "min_blocks": (1, f.MOST), "max_regs": (16, 255)}


def declared_constants(source: Source, kernel: Node) -> dict[str, tuple[int, ...]]:
    """Each `@autotune` constant's candidates."""
    candidates: dict[str, tuple[int, ...]] = {}
    for setting in _settings(kernel, "autotune"):
        if setting.data != "candidates":
            raise source.error(place_of(setting), "@autotune takes `NAME in [16, 64]`")
        name, *listed = setting.children
        if name in candidates:
            raise source.error(place_of(name), f"`{name}` is declared twice")
        values = [whole_number(source, token) for token in listed]
        if len(values) == 2 and 0 < values[0] < values[1]:
            low, high = values
            values = [*(low << i for i in range(32) if low << i < high), high]
        candidates[str(name)] = tuple(values)
    return candidates


def empty_form(source: Source, kernel: Node, overrides: Mapping[str, int]) -> f.Form:
    """A form that has everything from the attributes."""
    candidates = declared_constants(source, kernel)
    constants = {name: overrides.get(name, values[0]) for name, values in candidates.items()}
    launch = _launch(source, kernel, constants)
    notes = [
        source.report(
            place_of(attribute), f"note: @{attribute.children[0]} is unknown, and ignored"
        )
        for attribute in kernel.children[0].children
        if attribute.children[0] not in _KNOWN
    ]
    return f.Form(
        source,
        str(kernel.children[1]),
        constants,
        candidates,
        launch.get("threads", _DEFAULT_THREADS),
        launch.get("min_blocks"),
        launch.get("max_regs"),
        _multiples(source, kernel, constants),
        notes,
    )


def whole_number(source: Source, token: Token, constants: Mapping[str, int] | None = None) -> int:
    if constants and token in constants:
        return constants[token]
    if token.type != "INT":
        message = f"`{token}` must be a whole number or an @autotune constant"
        raise source.error(place_of(token), message)
    if int(token) > f.MOST:
        raise source.error(place_of(token), f"this is too large: an i32 ends at {f.MOST:,}")
    return int(token)


def _attributes(kernel: Node, name: str) -> list[Node]:
    return [each for each in kernel.children[0].children if each.children[0] == name]


def _settings(kernel: Node, name: str) -> list[Node]:
    return [setting for each in _attributes(kernel, name) for setting in each.children[1:]]


def _launch(source: Source, kernel: Node, constants: Mapping[str, int]) -> dict[str, int]:
    usage = "a kernel has one @launch(threads, min_blocks, max_regs); the last two are optional"
    values: dict[str, int] = {}
    for count, attribute in enumerate(_attributes(kernel, "launch")):
        settings = attribute.children[1:]
        if count or not 0 < len(settings) <= len(_LAUNCH_RANGES):
            raise source.error(place_of(attribute), usage)
        for setting, (name, (low, high)) in zip(settings, _LAUNCH_RANGES.items(), strict=False):
            if setting.data == "candidates" or setting.children[:-1] not in ([], [name]):
                raise source.error(place_of(setting), usage)
            value = values[name] = whole_number(source, setting.children[-1], constants)
            step = f.LANES if name == "threads" else 1
            if not low <= value <= high or value % step:
                multiple = f"a multiple of {step} " * (step > 1)
                allowed = "positive" if high == f.MOST else f"{multiple}from {low} to {high}"
                raise source.error(place_of(setting), f"{name} must be {allowed}, not {value}")
    return values


def _multiples(source: Source, kernel: Node, constants: Mapping[str, int]) -> dict[str, int]:
    types = [parameter.children[1] for parameter in kernel.children[2].children]
    dimensions = {str(token) for type in types for token in type.children[2:]}
    multiples: dict[str, int] = {}
    for setting in _settings(kernel, "aligned"):
        if setting.data != "assignment":
            raise source.error(place_of(setting), "@aligned takes `DIMENSION = multiple`")
        name, token = setting.children
        multiple = whole_number(source, token, constants)
        if name not in dimensions:
            raise source.error(place_of(name), f"no tensor has a dimension called `{name}`")
        if name in multiples:
            raise source.error(place_of(name), f"`{name}` is promised twice")
        if multiple < 1:
            raise source.error(place_of(token), f"the multiple must be positive, not {multiple}")
        multiples[str(name)] = multiple
    return multiples

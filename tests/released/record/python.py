"""The public Python names, each described in a line, and whether a later one can stand in."""

import ast
import dis
import importlib
import inspect
import itertools
import pkgutil
import re
import sys
from inspect import Parameter

PACKAGES = ("komorebi", "komorebi_widgets")
PROTOCOLS = ("__call__", "__contains__", "__enter__", "__getitem__", "__iter__", "__len__")
# The book gives no constructor for these: only the runtime makes them.
MADE_BY_A_CALL = (
    *("CpuNode", "Event", "Finding", "GraphError", "GraphResult", "Handler", "Headers", "Kernel"),
    *("Label", "Launch", "Node", "Register", "Run", "Sent", "Tensor", "Thread", "ThreadResult"),
    *("ThreadRun", "Trace", "Trial", "Tuning"),
)
BY_POSITION = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


def names(release=None):
    """By dotted name. `name()` is what a call returns, if its class has no public name.

    With a release's names, a class that has been given its public name since counts as having none.
    """
    found, exported = {}, {}
    for module in _modules():
        found[module.__name__] = "module"
        for name in getattr(module, "__all__", ()):
            exported[f"{module.__name__}.{name}"] = getattr(module, name)
    exported = {name: one for name, one in exported.items() if release is None or name in release}
    classes = [value for value in exported.values() if inspect.isclass(value)]
    for name, value in exported.items():
        found.update(_described(name, value, classes))
    return dict(sorted(found.items()))


def _modules():
    for name in PACKAGES:
        yield (package := importlib.import_module(name))
        for found in pkgutil.walk_packages(package.__path__, f"{name}."):
            if "._" not in found.name:
                yield importlib.import_module(found.name)


def _is_ours(value):
    return getattr(value, "__module__", "").partition(".")[0] in PACKAGES


def _described(name, value, named):
    if inspect.ismodule(value):
        yield name, "module"
    elif inspect.isclass(value):
        yield name, "class"
        is_python = inspect.isfunction(value.__init__) or inspect.isfunction(value.__new__)
        if is_python and value.__name__ not in MADE_BY_A_CALL:
            yield f"{name}.__init__", _parameters(value)
        for base in value.__mro__[1:-1]:
            if base in named or base.__module__ == "builtins":
                yield f"{name} is a {base.__name__}", "base"
        yield from _members(name, value, named)
    elif inspect.isroutine(value):
        yield name, _parameters(value)
        yield from _held(f"{name}()", value, inspect.signature(value).return_annotation, named)
    else:
        yield name, "attribute"


def _members(name, owner, named):
    for base in filter(_is_ours, reversed(owner.__mro__)):
        annotations = inspect.get_annotations(base)
        for member in sorted({*vars(base), *annotations, *_assigned(base)}):
            if member.startswith("_") and member not in PROTOCOLS:
                continue
            path, value = f"{name}.{member}", vars(base).get(member)
            if inspect.isfunction(value):
                yield from _described(path, value.__get__(owner), named)
            elif isinstance(value, classmethod | staticmethod):
                yield from _described(path, getattr(owner, member), named)
            elif getter := getattr(value, "fget", None) or getattr(value, "func", None):
                yield path, "attribute"
                yield from _held(path, getter, inspect.signature(getter).return_annotation, named)
            else:
                yield path, "attribute"
                yield from _held(path, base, annotations.get(member), named)


def _assigned(base):
    """The attributes that its methods give an instance."""
    stores = (
        instruction.argval
        for method in vars(base).values()
        if inspect.isfunction(method)
        for before, instruction in itertools.pairwise(dis.get_instructions(method))
        if instruction.opname == "STORE_ATTR" and _loads_self(before)
    )
    return set(stores)


def _loads_self(instruction):
    """Python 3.13 can load two variables at once."""
    loaded = instruction.argval
    return (loaded[-1] if isinstance(loaded, tuple) and loaded else loaded) == "self"


def _held(name, declarer, annotation, named):
    """The members of the classes of ours that an annotation names, and no public name does."""
    modules = [declarer.__module__, *sorted(m for m in sys.modules if m.startswith(PACKAGES))]
    for module, word in re.findall(r"(?:([\w.]+)\.)?([A-Z]\w*)", str(annotation)):
        # An annotation in quotes may name what its own module never imports.
        places = [module] if module in sys.modules else modules
        kind = next(filter(None, (vars(sys.modules[one]).get(word) for one in places)), None)
        if inspect.isclass(kind) and _is_ours(kind) and kind not in named:
            yield from _members(name, kind, [*named, kind])


def _parameters(function):
    """As Python source, with `...` for a default that is no literal."""
    plain = []
    for one in inspect.signature(function).parameters.values():
        default = one.default
        if default is not one.empty and not _is_literal(default):
            default = ...
        plain.append(one.replace(default=default, annotation=one.empty))
    return str(inspect.Signature(plain)).replace("=Ellipsis", "=...")


def _is_literal(value):
    try:
        ast.literal_eval(repr(value))
    except (ValueError, SyntaxError):
        return False
    return True


def broken(released, today):
    """What a program written against `released` could no longer do."""
    return [
        f"{name} was {was}, and is {today.get(name, 'gone')}"
        for name, was in released.items()
        if not _stands_in(was, today.get(name, ""))
    ]


def _stands_in(was, now):
    if not (was.startswith("(") and now.startswith("(")):
        return was == now
    old, new = (inspect.signature(eval(f"lambda {text[1:-1]}: 0")) for text in (was, now))
    kinds = {one.kind for one in new.parameters.values()}
    order = [one for one in new.parameters.values() if one.kind in BY_POSITION]
    matched = set()
    for position, one in enumerate(old.parameters.values()):
        if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            if one.kind not in kinds or (one.kind is one.VAR_POSITIONAL and len(order) > position):
                return False
            continue
        by_name = new.parameters.get(one.name)
        if by_name and by_name.kind not in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY):
            by_name = None
        by_position = order[position] if position < len(order) else None
        heir = by_position if one.kind in BY_POSITION else by_name
        if heir is None or (one.kind is one.POSITIONAL_OR_KEYWORD and heir is not by_name):
            return False
        if one.default is not one.empty and heir.default != one.default:
            return False
        matched.add(heir.name)
    return all(
        one.name in matched
        or one.default is not one.empty
        or one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
        for one in new.parameters.values()
    )

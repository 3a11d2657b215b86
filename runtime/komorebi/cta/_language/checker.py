"""Checking a kernel's parameters and statements, which gives its typed form."""

from collections.abc import Mapping
from dataclasses import replace

from lark import Token

from komorebi.cta._language import attributes, integers, operations
from komorebi.cta._language import form as f
from komorebi.cta._language.expressions import Expressions
from komorebi.cta._language.parser import Node
from komorebi.cta._language.scope import Scope
from komorebi.cta._source import Source

_MOST_AXES = 8
_MOST_PARAMETERS = 24  # with their extents, they fit the one page of a launch's arguments


def check(source: Source, kernel: Node, overrides: Mapping[str, int]) -> f.Form:
    form = attributes.empty_form(source, kernel, overrides)
    _Checker(form).kernel(kernel)
    return form


class _Checker:
    def __init__(self, form: f.Form) -> None:
        self._form = form
        self._scope = Scope(form)
        self._expressions = Expressions(self._scope)
        self._loops = 0

    def kernel(self, node: Node) -> None:
        _, _, parameters, body = node.children
        scope = self._scope
        for name, value in self._form.constants.items():
            scope.bind(name, node, "an @autotune constant", f.integer(value))
        if len(parameters.children) > _MOST_PARAMETERS:
            raise scope.error(parameters, f"a kernel has at most {_MOST_PARAMETERS} parameters")
        for parameter in parameters.children:
            self._parameter(*parameter.children)
        self._statements(body)

    def _parameter(self, name: Token, type: Node) -> None:
        scope = self._scope
        element, shape = self._type(type, "tensor")
        if not shape:
            scalar = f.Scalar(element, (), scope.fresh(name))
            scope.bind(name, name, "a parameter", scalar)
            self._form.parameters.append(scalar)
            return
        aligned = tuple(token in self._form.multiples for token in type.children[2:])
        tensor = f.Memory(scope.fresh(name), element, shape, True, aligned)
        scope.bind(name, name, "tensor", f.whole(tensor))
        self._form.parameters.append(tensor)

    def _type(self, node: Node, allowed: str) -> tuple[str, f.Shape]:
        scope = self._scope
        if node.data == "scalar_type":
            return operations.element_type(scope, node, node.children[0]), ()
        kind, element, *dimensions = node.children
        if kind != allowed:
            problems = {
                "tile": "a tile cannot be a parameter: use a tensor",
                "tensor": "a tensor can only be a parameter: use a tile",
            }
            raise scope.error(kind, problems.get(kind, f"expected `{allowed}`, but found `{kind}`"))
        if len(dimensions) > _MOST_AXES:
            raise scope.error(node, f"a {kind} has at most {_MOST_AXES} axes")
        shape = tuple(self._dimension(token, kind == "tensor") for token in dimensions)
        return operations.element_type(scope, element, element), shape

    def _dimension(self, token: Token, may_be_extent: bool) -> f.Expr:
        form, scope = self._form, self._scope
        if may_be_extent and token.type == "NAME" and token not in form.constants:
            extent = f.Scalar("i32", (), str(token))
            if extent not in form.extents:
                scope.bind(token, token, "a tensor's extent", extent)
                scope.fresh(token)
                form.extents.append(extent)
            return extent
        size = attributes.whole_number(form.source, token, form.constants)
        if size < 1:
            raise scope.error(token, f"a dimension must be at least 1, not {size}")
        return f.integer(size)

    def _statements(self, body: Node) -> None:
        for node in body.children if body.data == "body" else [body]:
            getattr(self, f"_{node.data}")(node)

    def _let(self, node: Node) -> None:
        with self._scope.step(node):
            self._declare(node)

    _var = _let

    def _declare(self, node: Node) -> None:
        name, declared, given = node.children
        scope, kind = self._scope, str(node.data)
        if not declared and not given:
            raise scope.error(name, f"`{name}` needs a type or a value")
        typed = self._type(declared, "tile") if declared else None
        value = self._expressions.right_hand_side(given) if given else None
        if value is not None:
            if kind == "let" and self._names_view(given, value, typed):
                assert isinstance(value, f.Region)
                return scope.bind(name, name, "view", self._view(name, value))
            type, shape = typed or (value.type, value.shape)
        else:
            assert typed
            type, shape = typed
        if shape == ():
            value = value or f.Constant(type, (), 0)
            value = operations.assignable(scope, given, value, type, ())
            if kind == "var" or not isinstance(value, f.Constant):
                value = scope.scalar(name, value, fixed=kind == "let")
            return scope.bind(name, name, kind, value)
        tile = scope.tile(name, declared or given, type, shape, filled=value is not None)
        if value is not None:
            self._store(given, tile, value)
        scope.bind(name, name, kind, tile)

    def _names_view(self, given: Node, value: f.Expr, typed: tuple[str, f.Shape] | None) -> bool:
        if not isinstance(value, f.Region) or typed not in (None, (value.type, value.shape)):
            return False
        if given.data == "name":
            return self._scope.look_up(given.children[0]).kind == "view"
        return given.data == "subscript"

    def _view(self, name: str, region: f.Region) -> f.Region:
        axes = tuple(
            f.Axis(**{k: self._scope.frozen(f"{name}_{k}", v) for k, v in vars(axis).items()})
            for axis in region.axes
        )
        return replace(region, axes=axes, shape=tuple(axis.length for axis in axes))

    def _assign(self, node: Node) -> None:
        name, axes, sign, given = node.children
        scope, expressions = self._scope, self._expressions
        binding = scope.look_up(name)
        target = binding.value
        if axes and not isinstance(target, f.Region):
            raise scope.error(axes, f"`{name}` is a scalar {target.type}, and takes no subscripts")
        if not axes and binding.kind != "var":
            problem = {
                "let": "was declared with `let`, and cannot be assigned again: use `var`",
                "view": f"is a view, and cannot be rebound: to store through it, write `{name}[:]`",
                "tensor": f"is a tensor, and needs subscripts, as in `{name}[start :+ n]`",
            }.get(binding.kind, f"is {binding.kind}, and cannot be assigned")
            raise scope.error(name, f"`{name}` {problem}")
        with scope.step(node):
            if axes and isinstance(target, f.Region):
                target = expressions.region(target, f"`{name}`", axes)
            value = expressions.right_hand_side(given)
            if sign != "=":
                old = expressions.read(target) if isinstance(target, f.Region) else target
                value = expressions.arithmetic(sign, sign[0], old, value)
            if isinstance(target, f.Region):
                return self._store(given, target, value)
            assert isinstance(target, f.Scalar)
            value = operations.assignable(scope, given, value, target.type, ())
            scope.body.append(f.Set(scope.place, target, value, declares=False))

    def _store(self, given: Node, target: f.Region, value: f.Expr) -> None:
        scope = self._scope
        value = operations.assignable(scope, given, value, target.type, target.shape or ())
        scope.body.append(f.Store(scope.place, target, value))
        for axis, extent in zip(target.axes, target.memory.shape, strict=True):
            terms = integers.linear(axis.start, scope.definitions)
            for number, letter in enumerate(f.AXES):
                apart = terms.get(f.Scalar("i32", (), f"ctx.block.{letter}"), 0)
                if apart > 0 and target.memory.is_tensor:
                    self._form.covers.setdefault(number, (apart, extent))

    def _for(self, node: Node) -> None:
        name, function, *limits, body = node.children
        scope = self._scope
        if function != "range" or len(limits) not in (2, 3):
            raise scope.error(
                function, "a loop is over `range(start, end)` or `range(start, end, step)`"
            )
        with scope.step(node):
            values = [self._expressions.whole_number(each, "a range's limit") for each in limits]
            start, end, by = (*values, f.ONE)[:3]
            span = start, scope.frozen(f"{name}_end", end), scope.frozen(f"{name}_step", by)
            if (step := f.known(by)) is None:
                holds, message = (
                    integers.compared(">", by, f.ZERO),
                    "starts a range with a step of {}",
                )
                scope.require(limits[2], holds, "cta-arithmetic", message, by)
            elif step < 1:
                raise scope.error(limits[2], f"a range's step must be at least 1, not {step}")
        counter = f.Scalar("i32", (), scope.fresh(name))
        with scope.block() as inside:
            scope.bind(name, name, "a loop's counter", counter)
            self._loop_body(body)
        scope.body.append(f.Loop(scope.place, counter, span, inside))

    def _while(self, node: Node) -> None:
        condition, body = node.children
        scope = self._scope
        with scope.block() as inside:
            with scope.step(node):
                ends = f.Apply("bool", (), "!", (self._expressions.condition(condition),))
            place = scope.place
            inside.append(f.If(place, ends, [f.Jump(place, "break")], []))
            self._loop_body(body)
        scope.body.append(f.Loop(place, None, (), inside))

    def _loop_body(self, body: Node) -> None:
        self._loops += 1
        self._statements(body)
        self._loops -= 1

    def _if(self, node: Node) -> None:
        condition, body, other = node.children
        scope = self._scope
        with scope.step(node):
            holds = self._expressions.condition(condition)
        with scope.block() as inside:
            self._statements(body)
        with scope.block() as otherwise:
            if other:
                self._statements(other)
        scope.body.append(f.If(scope.place, holds, inside, otherwise))

    def _jump(self, node: Node) -> None:
        (keyword,) = node.children
        if keyword != "return" and not self._loops:
            raise self._scope.error(keyword, f"`{keyword}` is outside any loop")
        with self._scope.step(node):
            self._scope.body.append(f.Jump(self._scope.place, str(keyword)))

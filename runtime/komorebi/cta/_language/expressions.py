"""Checking expressions and subscripts."""

import numpy as np

from komorebi.cta._language import form as f
from komorebi.cta._language import integers, operations
from komorebi.cta._language.attributes import whole_number
from komorebi.cta._language.integers import calculated, compared
from komorebi.cta._language.parser import Node
from komorebi.cta._language.printer import type_text
from komorebi.cta._language.scope import At, Scope, suggestion

_CONTEXT_FIELDS = [f"ctx.{name}.{axis}" for name in ("block", "blocks") for axis in f.AXES]


class Expressions:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._whole_side: Node | None = None
        self._in_condition = self._in_choice = False

    def right_hand_side(self, node: Node) -> f.Expr:
        self._whole_side = node
        return self.value(node)

    def value(self, node: Node) -> f.Expr:
        checked: f.Expr = getattr(self, f"_{node.data}")(node)
        return checked

    def whole_number(self, node: Node, what: str) -> f.Expr:
        value = self.value(node)
        if value.shape != () or value.type not in f.INTEGERS:
            raise self._scope.error(node, f"{what} must be an integer, not {type_text(value)}")
        return operations.converted(value, "i32")

    def condition(self, node: Node) -> f.Expr:
        value = self.value(node)
        if value.shape != () or value.type != "bool":
            message = f"a condition must be a scalar bool, not {type_text(value)}"
            raise self._scope.error(node, message)
        return value

    def arithmetic(self, at: At, operation: str, a: f.Expr, b: f.Expr) -> f.Expr:
        result = operations.applied(self._scope, at, operation, (a, b))
        if operation in ("/", "%") and result.type in f.INTEGERS and not self._in_choice:
            if b == f.ZERO:
                raise self._scope.error(at, "this divides an integer by zero")
            # A tile's divisor may be a masked element's 0, which is no mistake.
            if b.shape == () and not isinstance(b, f.Constant):
                holds = compared("!=", operations.converted(b, "i32"), f.ZERO)
                self._scope.require(at, holds, "cta-arithmetic", "divides an integer by zero")
        return result

    def region(self, outer: f.Region, name: str, axes: Node) -> f.Region:
        """The part of `outer` that the subscripts choose. If all are points, its shape is `()`."""
        if len(axes.children) != len(outer.axes):
            raise self._scope.error(
                axes,
                f"{name} has {len(outer.axes)} ax{'e' if outer.axes[1:] else 'i'}s and needs a "
                f"subscript for each, not {len(axes.children)}",
            )
        chosen = []
        for number, (axis, node) in enumerate(zip(outer.axes, axes.children, strict=True)):
            start, length = self._span(node, axis.length)
            if node.data == "point":
                self._require_within(node, start, axis.length, f"axis {number} of {name}")
            low, high = axis.low, axis.high
            if (axis.start, axis.length) != (f.ZERO, outer.memory.shape[number]):
                low = calculated("max", low, axis.start)
                high = calculated("min", high, calculated("+", axis.start, axis.length))
            chosen.append(f.Axis(calculated("+", axis.start, start), length, low, high))
        is_point = all(node.data == "point" for node in axes.children)
        shape = () if is_point else tuple(axis.length for axis in chosen)
        return f.Region(outer.type, shape, outer.memory, tuple(chosen))

    def read(self, region: f.Region) -> f.Expr:
        if region.shape:
            return region
        scope = self._scope
        element = f.Scalar(region.type, (), scope.fresh(f"{region.memory.name}_element"))
        scope.body.append(f.Fetch(scope.place, element, region))
        return element

    def _span(self, node: Node, extent: f.Expr) -> tuple[f.Expr, f.Expr]:
        first, second = (*node.children, None)[:2]
        start = self.whole_number(first, "a subscript") if first else f.ZERO
        if node.data == "point":
            return start, f.ONE
        length = self.whole_number(second, "a subscript") if second else extent
        if node.data == "between":
            length = calculated("-", length, start)
        count = integers.constant_of(integers.linear(length, self._scope.definitions))
        if count is None:
            is_extent = length in self._scope.form.extents
            return start, length if is_extent else calculated("max", length, f.ZERO)
        if count < 1:
            raise self._scope.error(node, f"a slice's length must be at least 1, not {count}")
        return start, f.integer(count)

    def _require_within(self, node: Node, index: f.Expr, length: f.Expr, what: str) -> None:
        at, size = f.known(index), f.known(length)
        if at is None or size is None or not 0 <= at < size:
            holds = compared("&&", compared(">=", index, f.ZERO), compared("<", index, length))
            message = f"uses index {{}} on {what}, which has {{}} elements"
            self._scope.require(node, holds, "cta-out-of-range", message, index, length)

    def _literal(self, node: Node) -> f.Expr:
        (token,) = node.children
        if token.type == "INT":
            return f.integer(whole_number(self._scope.form.source, token))
        if token.type == "FLOAT":
            with np.errstate(over="ignore"):
                return f.Constant("f32", (), float(np.float32(token)))
        return f.Constant("bool", (), token == "true")

    def _name(self, node: Node) -> f.Expr:
        (name,) = node.children
        binding = self._scope.look_up(name)
        if binding.kind == "tensor":
            message = f"`{name}` is a tensor, and needs subscripts, as in `{name}[start :+ n]`"
            raise self._scope.error(name, message)
        return binding.value

    def _context(self, node: Node) -> f.Expr:
        name = ".".join(["ctx", *node.children])
        threads = self._scope.form.threads
        fixed = {"ctx.threads": threads, "ctx.warps": threads // f.LANES, "ctx.lanes": f.LANES}
        if name in fixed:
            return f.integer(fixed[name])
        if name not in _CONTEXT_FIELDS:
            listed = ", ".join([*_CONTEXT_FIELDS, *fixed])
            raise self._scope.error(node, f"`{name}` is not a value. These are: {listed}")
        return f.Scalar("i32", (), name)

    def _unary(self, node: Node) -> f.Expr:
        sign, operand = node.children
        if sign == "-" and operand.children == [str(-f.LEAST)]:
            return f.integer(f.LEAST)
        return operations.applied(self._scope, sign, str(sign), [self.value(operand)])

    def _binary(self, node: Node) -> f.Expr:
        left, sign, right = node.children
        result = self.arithmetic(sign, str(sign), self.value(left), self.value(right))
        if sign in operations.COMPARISONS and result.shape != () and not self._in_condition:
            raise self._scope.error(sign, "tiles can be compared only in the condition of `where`")
        return result

    def _subscript(self, node: Node) -> f.Expr:
        inner, axes = node.children
        scope = self._scope
        named = inner.data == "name"
        outer = scope.look_up(inner.children[0]).value if named else self.value(inner)
        name = f"`{inner.children[0]}`" if named else "the value"
        if outer.shape == ():
            raise scope.error(axes, f"{name} is a scalar {outer.type}, and takes no subscripts")
        if not isinstance(outer, f.Region):
            tile = scope.tile("value", inner, outer.type, outer.shape, filled=True)
            value = operations.assignable(scope, inner, outer, tile.type, tile.memory.shape)
            scope.body.append(f.Store(scope.place, tile, value))
            outer = tile
        return self.read(self.region(outer, name, axes))

    def _call(self, node: Node) -> f.Expr:
        name, *given = node.children
        scope, counts = self._scope, operations.OPERAND_COUNTS
        if name not in counts:
            raise scope.error(name, f"there is no built-in `{name}`{suggestion(name, [*counts])}")
        if len(given) != counts[name]:
            wanted = f"{counts[name]} argument{'s' * (counts[name] > 1)}"
            raise scope.error(name, f"`{name}` takes {wanted}, not {len(given)}")
        if name in operations.TOO_WIDE:
            operations.element_type(scope, name, name)
        if name == "where":
            return self._where(node)
        if name in ("iota", "program_id"):
            return self._by_axis(name, given[0])
        operation = "max" if name == "tmax" else str(name)
        return operations.applied(scope, name, operation, [*map(self.value, given)])

    def _by_axis(self, name: str, node: Node) -> f.Expr:
        if node.data != "literal" or node.children[0].type != "INT":
            raise self._scope.error(node, f"`{name}` takes an axis as a literal, such as 0")
        axis = int(node.children[0])
        if name == "iota":
            return f.Iota("i32", None, axis)
        if axis >= len(f.AXES):
            raise self._scope.error(node, "the grid's axes are 0, 1 and 2")
        return f.Scalar("i32", (), f"ctx.block.{f.AXES[axis]}")

    def _where(self, node: Node) -> f.Expr:
        name, condition, *choices = node.children
        before = self._in_condition, self._in_choice
        self._in_condition = True
        operands = [self.value(condition)]
        self._in_condition, self._in_choice = False, True
        operands += map(self.value, choices)
        self._in_condition, self._in_choice = before
        result = operations.applied(self._scope, name, "where", operands)
        if result.shape != () and node is not self._whole_side:
            message = (
                "on tiles, `where` must be the whole right-hand side: assign it to a tile first"
            )
            raise self._scope.error(name, message)
        return result

"""What a kernel's host might give it: first from its text, and then from the compiler's errors.

A guess holds only what a host can give. It defines no macro whose name is in tt-metal's headers,
but for those of `macros.py`, so it cannot stand in for anything that our headers lack.
"""

import copy
import itertools
import re
from dataclasses import dataclass, field

from komorebi._toolchain.names.macros import uses_in

from . import macros
from .constants import Constants, assertions_in, definitions_in

_ACCESSOR = [2, 2048]  # a tensor in DRAM
_SPARE_WORDS = 40
_VALUES = (1, 0, 2, 4, 8, 16, 32, 64, 3, 128, 256, 1024, 2048, 4096)
_BY_NAME = [
    (r"^(is|has|use|do|enable|skip|fuse|needs?)_", 0),
    (r"bytes|(page|stick|tile|row)_size|align", 2048),
    (r"(element|datum|elem|dtype)_(size|bytes|nbytes)|bytes_per_(el|dat)|^num_bytes$", 2),
    (r"tile_(height|width|h|w)$", 32),
    (r"face_(height|width|h|w|r_dim|c_dim)$", 16),
    (r"tile_hw$", 1024),
    (r"num_faces", 4),
    (r"(data_?format|_df|_dtype)$", 5),  # bfloat16
]
_IS_BUFFER = re.compile(r"(^|_)(cb|dfb)(_|\d|$)(?!.*(size|tiles|pages|bytes|depth))")
# What tt-metal itself declares in those namespaces, which no host binds.
_IS_TT_METALS = re.compile(
    r"\w+::get_token_if_present|dfb::(([A-Z][a-z]+){2,}|STRIDED|ALL|BLOCKED|UNKNOWN)"
)
_UNKNOWN = re.compile(r"(?:undeclared identifier|unknown type name|no template named) '(\w+)'")
_UNGIVEN = re.compile(r"no member named '(\w+)' in namespace '(args|dfb|tensor|sem|scratch)'")
_NOT_CONSTANT = re.compile(
    r"function 'get_arg<|read of non-const|initializer of '\w+' is not a|explicitly-specified arg"
)
_OF_VALUES = re.compile(
    r"static assertion|constant expression|division by zero|negative size|cannot be narrowed"
)


@dataclass
class Guess:
    words: list[int] = field(default_factory=list)
    named: dict[str, int] = field(default_factory=dict)
    at_run_time: list[str] = field(default_factory=list)
    bindings: dict[str, str] = field(default_factory=dict)  # the kind of each
    defines: dict[str, str] = field(default_factory=dict)
    tensors_in_l1: bool = False
    fp32_dest: bool = False

    def get(self, slot):
        if isinstance(slot, int):
            return self.words[slot] if slot < len(self.words) else 1
        return int(self.defines[slot[1:]]) if slot[0] == "#" else self.named.get(slot, 1)

    def set(self, slot, value):
        if isinstance(slot, int):
            self.words += [1] * (slot + 1 - len(self.words))
            self.words[slot] = value
        elif slot[0] == "#":
            self.defines[slot[1:]] = str(value)
        elif slot not in self.at_run_time:
            self.named[slot] = value

    def but(self, changes):
        other = copy.deepcopy(self)
        for slot, value in changes.items():
            other.set(slot, value)
        return other


class Guesser:
    def __init__(self, kernel, tt_metal_words):
        self._kernel, self._tt_metal_words = kernel, tt_metal_words
        self._main = kernel.code[kernel.path.name]
        self._all = "\n".join(kernel.code.values())
        self._definitions = {}
        for code in reversed(kernel.code.values()):
            self._definitions |= definitions_in(code)
        self._buffers = itertools.count()
        self._required = set()

    def first(self):
        guess, uses = Guess(), uses_in(self._kernel.texts.values())
        statements = re.findall(r"\b(?:constexpr|static_assert)\b[^;{]*", self._all)
        constant = set(re.findall(r"args::(\w+)", " ".join(statements)))
        for space, name in sorted(uses.names):
            if space not in uses.own and name:
                self._give(guess, space, name, name in constant)
        for space, name in re.findall(r'(\w+)::get_token_if_present<"(\w+)"', self._all):
            self._give(guess, space, name)
        for name in re.findall(r'get_named_c\w+\(\s*"(\w+)"', self._all):
            self._give(guess, "args", name, True)
        if uses.entry:
            for name in [*uses.entry.fixed, *uses.entry.given]:
                self._give(guess, "args", name, name in uses.entry.fixed)
        guess.tensors_in_l1 = "LocalTensorAccessor" in self._main
        if "HAS_ACTIVATIONS" in self._all:
            self._define(guess, "PROCESS_LHS_ACTIVATIONS")
        for part, defines in macros.BY_PATH.items():
            guess.defines |= defines if part in self._kernel.name else {}
        self._lay_out_words(guess)
        self._solve(guess, assertions_in(self._main))
        return guess

    def better(self, guess, errors):
        """Guesses to try next, the likeliest first."""
        mended = copy.deepcopy(guess)
        for error in errors:
            self._mend(mended, error)
        if mended != guess:
            yield mended
            return
        about_values = [one for one in errors if _OF_VALUES.search(one.text)]
        for error in about_values:
            for place in error.places[:1]:
                self._required.update(assertions_in(self._kernel.statement_at(*place) + ";"))
        if about_values:
            self._solve(mended, assertions_in(self._main))
            if mended != guess:
                yield mended
        for error in errors[:2]:
            yield from self._with_a_branch(guess, error)
        for error in about_values[:1]:
            if re.search("(?i)fp32|float32|accum", error.text):
                yield Guess(**{**vars(guess), "fp32_dest": not guess.fp32_dest})
            slots = self._slots_behind(guess, error)
            for value, slot in itertools.product(_VALUES[:7], slots):
                if guess.get(slot) != value:
                    yield guess.but({slot: value})

    def is_the_hosts(self, error):
        """Whether other values from the host might mend it, and no header of ours could."""
        if unknown := _UNKNOWN.search(error.text):
            return self._may_define(unknown[1]) or bool(_group_of(unknown[1]))
        if "not on the virtual card" in error.text or "km:lack" in error.text:
            return False
        is_directive = error.places and "#error" in self._kernel.statement_at(*error.places[0])
        return bool(is_directive or _OF_VALUES.search(error.text) or _UNGIVEN.search(error.text))

    def _may_define(self, name):
        return name not in self._tt_metal_words

    def _give(self, guess, space, name, constant=False):
        if _IS_TT_METALS.fullmatch(f"{space}::{name}"):
            return
        if space != "args":
            is_list = re.search(rf"(accessors|decltype)\(tensor::{name}\)", self._all)
            guess.bindings[f"{space}::{name}"] = space + "s" * bool(space == "tensor" and is_list)
        elif constant:
            guess.at_run_time = [one for one in guess.at_run_time if one != name]
            if name not in guess.named:
                guess.named[name] = self._value_for(name)
        elif name not in guess.named and name not in guess.at_run_time:
            guess.at_run_time.append(name)

    def _value_for(self, name):
        if _IS_BUFFER.search(name.lower()):
            return next(self._buffers) % 32
        return [1, *(value for words, value in _BY_NAME if re.search(words, name.lower()))][-1]

    def _constants(self, guess):
        numbers = [name for name, value in guess.defines.items() if value.isdigit()]
        return Constants(self._definitions, guess.get, numbers)

    def _lay_out_words(self, guess):
        for name, expression in reversed(self._definitions.items()):
            if "get_compile_time" in expression:
                constants = self._constants(guess)
                constants.holds(expression)
                if constants.slots_read and isinstance(slot := constants.slots_read[-1], int):
                    guess.set(min(slot, 999), self._value_for(name))
        constants = self._constants(guess)
        for expression in re.findall(r"TensorAccessorArgs<[^<>;]+>", self._all):
            constants.holds(expression)
        for place in constants.accessors:
            guess.words += [1] * (place + 2 - len(guess.words))
            guess.words[place : place + 2] = _ACCESSOR
        guess.words += _ACCESSOR * 8 if "TensorAccessorArgs" in self._all else []
        guess.words += [1] * _SPARE_WORDS

    def _mend(self, guess, error):
        """Adds what the error plainly asks for."""
        said = f"{error.text} {error.notes}"
        statement = self._kernel.statement_at(*error.places[0]) if error.places else ""
        if found := _UNGIVEN.search(error.text):
            self._give(guess, found[2], found[1], True)
        elif found := re.search(r'no_argument_has_this_name.*?get_named_\w+\(.*?"(\w+)"', said):
            self._give(guess, "args", found[1], True)
        elif _NOT_CONSTANT.search(said):
            for variable in re.findall(r"\w+", statement):
                declared = re.search(rf"\b{variable}\s*=\s*get_arg\(args::(\w+)", self._all)
                statement += f" args::{declared[1]}" if declared else ""
            for name in re.findall(r"args::(\w+)", statement):
                self._give(guess, "args", name, True)
        elif "km:accessor" in said and (found := re.search(r"Args<(\d+)", said)):
            place = min(int(found[1]), 999)
            guess.words += [1] * (place + 2 - len(guess.words))
            guess.words[place : place + 2] = _ACCESSOR
        elif "km:compile-argument" in said and len(guess.words) < 999:
            guess.words += [1] * _SPARE_WORDS
        elif "::InDram'" in error.text:  # it asks for a tensor's shards
            guess.tensors_in_l1 = True
        elif found := _UNKNOWN.search(error.text):
            self._define(guess, found[1])

    def _define(self, guess, name):
        if group := _group_of(name):
            guess.defines = group | guess.defines
        elif name.isupper() and self._may_define(name) and name not in guess.defines:
            declared = rf"(#\s*define|_t|bool|auto)\s+{name}\b"
            if not re.search(declared, self._all) and not re.search(rf"\b{name}\s*\(", self._all):
                guess.defines[name] = str(self._value_for(name))

    def _with_a_branch(self, guess, error):
        """Switches on an `#if` that declares what is missing, or that avoids the error's line."""
        places = list(error.places[:1])
        if found := _UNKNOWN.search(error.text) or re.search(r"named '(\w+)'", error.text):
            declaration = re.compile(rf"[\w>*&]\s+{found[1]}\b\s*[=({{;\[]|define\s+{found[1]}\b")
            places[:0] = [
                (file, code.count("\n", 0, one.end()) + 1)
                for file, code in self._kernel.code.items()
                for one in declaration.finditer(code)
            ][:3]
        tested = (name for place in places for name in self._kernel.conditions_at(*place))
        for name in dict.fromkeys(tested):
            if self._may_define(name) and name not in guess.defines:
                yield Guess(**{**vars(guess), "defines": {**guess.defines, name: "1"}})

    def _slots_behind(self, guess, error):
        constants = self._constants(guess)
        unread = [self._kernel.statement_at(*place) for place in error.places]
        seen = set()
        while unread:
            text = unread.pop(0)
            for part in re.findall(r'get_\w+\((?:[\w:"]+)\)|\w+', text):
                if part not in seen:
                    seen.add(part)
                    if constants.holds(part) is None and part in self._definitions:
                        unread.append(self._definitions[part])
        return [*dict.fromkeys(constants.slots_read)][:8]

    def _solve(self, guess, wished):
        """Changes one value or two at a time, while that makes more of the assertions hold."""
        weights = dict.fromkeys(wished, 1) | dict.fromkeys(sorted(self._required), 5)
        for name in definitions_in(self._main):  # nothing may divide by zero
            if re.search("[/%]", self._definitions[name]):
                weights[f"{name} == {name}"] = 5

        def failing(changes):
            numbers = [name for name, value in guess.defines.items() if value.isdigit()]
            given = lambda slot: changes[slot] if slot in changes else guess.get(slot)  # noqa: E731
            constants = Constants(self._definitions, given, numbers)
            return [one for one in weights if constants.holds(one) is False]

        def cost(changes):
            return sum(weights[one] for one in failing(changes))

        for broken in failing({})[:12]:
            constants = self._constants(guess)
            if constants.holds(broken) is not False:
                continue
            slots = [*dict.fromkeys(constants.slots_read)][:6]
            ones = [{slot: value} for value in _VALUES for slot in slots]
            pairs = (a | b for a, b in itertools.combinations(ones[: 7 * len(slots)], 2))
            for choices in (ones, pairs):
                best = min([{}, *choices], key=cost)
                for slot, value in best.items():
                    guess.set(slot, value)
                if best:
                    break


def _group_of(name):
    return next((group for group in macros.GROUPS if {name, f"{name}(i)"} & group.keys()), None)

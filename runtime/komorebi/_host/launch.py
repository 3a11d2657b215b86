"""Plain kernels that have run once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from komorebi._backend import Loaded
from komorebi._base import arguments
from komorebi._debugging.debugger import Debugger
from komorebi._errors import ProgramError
from komorebi._findings import Finding, describe_cores
from komorebi._programs.program import checked_arguments, spec_of, with_arguments
from komorebi._programs.spec import Arguments, Part
from komorebi._tracing.history import History
from komorebi._tracing.profile import Profile
from komorebi._tracing.trace import Trace

Core = int | tuple[int, int]
Cores = int | Iterable[Core]


@dataclass(frozen=True)
class Launch:
    """What `Session.launch` returns: the kernels' card time in `microseconds`, and their
    `findings`.
    """

    microseconds: float
    findings: list[Finding]
    _loaded: Loaded = field(repr=False)

    def first_non_finite(self) -> History | None:
        """The `History` of the first infinity or NaN that finite numbers produced, if any did."""
        return self._loaded.past().first_non_finite()

    def trace(self) -> Trace:
        """What the kernels did, as a `Trace`."""
        return self._loaded.trace()

    def profile(self, core: Core | None = None) -> Profile:
        """The cycles of each line, as a `Profile`: of all its cores, or one."""
        return self._loaded.profile(arguments.core_or_none(core))

    def debug(self, core: Core | None = None, cpu: str | None = None) -> Debugger:
        """A `Debugger` on a replay of the launch, as from `Run.debug`."""
        return self._loaded.debug(arguments.core_or_none(core), cpu, None)


def parts_of(
    program: object, cores: object, args: Arguments | None
) -> tuple[list[Part], dict[int, list[list[int]]]]:
    """From `Session.launch`'s arguments: what runs where, and each core's words."""
    if not isinstance(program, Mapping):
        pairs = [(program, cores)]
    elif cores is not None:
        raise ValueError("a dict of programs says which cores each has, so leave `cores` out")
    elif not (pairs := [*program.items()]):
        raise ValueError("the dict of programs is empty: give it a km.Program and its cores")
    given = checked_arguments(args)
    parts: list[Part] = []
    words: dict[int, list[list[int]]] = {}
    for one, its_cores in pairs:
        spec, named = spec_of(one), arguments.cores_as_named(its_cores)
        if spec.threads:
            raise ProgramError("A launch cannot run X280 threads: use session.load(program).")
        for earlier in parts:
            if shared := sorted(named.keys() & earlier.cores):
                raise ProgramError(
                    f"{earlier.program.name!r} and {spec.name!r} are both given "
                    f"{describe_cores(shared)}. A core runs one program: for a core that needs "
                    "kernels of both, make a third that has them."
                )
        spec, own = with_arguments(spec, spec.args if given is None else given, named)
        parts.append(Part(spec, [*named]))
        words |= own
    return parts, words

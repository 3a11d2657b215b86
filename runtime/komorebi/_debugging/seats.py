"""Choosing the CPU to follow."""

from typing import NamedTuple

from komorebi._base import arguments, chip
from komorebi._debugging.chapters import Blame, Subject
from komorebi._errors import KomorebiError
from komorebi._findings import describe_cores
from komorebi._toolchain.binary import Binary

THREAD = "thread"
_CLUSTER_CORES = 4


class Seat(NamedTuple):
    """`cluster` is None on the grid."""

    core: int
    cpu: str
    cluster: int | None

    @classmethod
    def of(cls, blame: Blame) -> "Seat":
        if blame.role < len(chip.CPUS):
            return cls(blame.core, chip.CPUS[blame.role], None)
        return cls(blame.core, THREAD, blame.role - len(chip.CPUS))

    @property
    def role(self) -> int:
        return chip.CPUS.index(self.cpu) if self.cluster is None else len(chip.CPUS) + self.cluster

    @property
    def track(self) -> int:
        return self.role if self.cluster is None else self.core

    @property
    def group(self) -> tuple[int, int | None]:
        return (self.core, None) if self.cluster is None else (0, self.cluster)

    def neighbours(self, subject: Subject) -> list["Seat"]:
        """The CPUs of its core that have a kernel, or the cores of its cluster."""
        if self.cluster is not None:
            return [self._replace(core=core) for core in range(_CLUSTER_CORES)]
        seats = (self._replace(cpu=cpu) for cpu in chip.CPUS)
        return [seat for seat in seats if subject.binary(seat.core, seat.role)]

    def binary(self, subject: Subject) -> Binary:
        found = subject.binary(self.core, self.role)
        assert found
        return found

    def __str__(self) -> str:
        if self.cluster is None:
            return f"{self.cpu} on core {self.core}"
        return f"X280 core {self.core} of cluster {self.cluster}"


def clusters_of(subject: Subject) -> list[int]:
    every = range(1, chip.LAST_CLUSTER + 1)
    return [cluster for cluster in every if subject.binary(0, len(chip.CPUS) + cluster)]


def cpus_of(subject: Subject, core: int) -> list[str]:
    return [name for role, name in enumerate(chip.CPUS) if subject.binary(core, role)]


def chosen(
    subject: Subject, core: object, cpu: object, cluster: object, usual: Seat | None
) -> Seat:
    """What is not given comes from the `usual` one, if that is of the same kind."""
    clusters = clusters_of(subject)
    home = usual.core if usual and usual.cluster is None else subject.cores[0]
    kernels = cpus_of(subject, home if core is None else arguments.core(core))
    if cpu is not None:
        name = arguments.choice(cpu, "cpu", (*chip.CPUS, THREAD))
    elif cluster is not None or not kernels:
        name = THREAD
    else:
        name = usual.cpu if usual and usual.cpu in (*kernels, THREAD) else kernels[0]
    if usual and (usual.cpu == THREAD) != (name == THREAD):
        usual = None
    if name not in kernels + [THREAD] * bool(clusters):
        has = ", ".join(kernels + [THREAD] * bool(clusters))
        raise KomorebiError(f"{subject.name!r} has no code for cpu={name!r}. It has: {has}.")

    if name != THREAD:
        if cluster is not None:
            raise ValueError(f'cluster is for cpu="thread", and {name} is a Tensix CPU')
        number = home if core is None else arguments.core(core)
        if number not in subject.cores:
            ran = describe_cores(subject.cores)
            raise KomorebiError(f"{subject.name!r} ran on {ran}, and not on core {number}.")
        return Seat(number, name, None)
    if cluster is None:
        cluster = usual.cluster if usual else clusters[0]
    if (which := arguments.whole(cluster, "cluster", 0)) not in clusters:
        raise KomorebiError(
            f"{subject.name!r} has no thread on cluster {which}; it has {clusters}."
        )
    if core is None:
        core = usual.core if usual and usual.cluster == which else 0
    return Seat(arguments.whole(core, "an X280 core", 0, _CLUSTER_CORES - 1), name, which)

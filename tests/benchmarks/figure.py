"""One figure that was measured on a Blackhole p150a, beside the model's."""

from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).with_name("kernels")


@dataclass(frozen=True)
class Figure:
    what: str
    unit: str
    silicon: float
    model: float
    calibrated: bool = False  # whether it was looked at while a cost was chosen

    @property
    def ratio(self):
        return self.model / self.silicon


def microseconds(run, *command, **options):
    return run.wait(run.submit(*command, **options), timeout=None).microseconds

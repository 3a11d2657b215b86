"""A tensor that an answer got wrong, kept so that the learner can ask where a number came from."""

from collections.abc import Collection
from dataclasses import replace

from komorebi.analysis import History, StoredTensor


class WrongTensor(StoredTensor):
    """Its histories do not quote the `hidden` files, which would give an answer away."""

    hidden: Collection[str] = ()

    def history(self, *index: int) -> History:
        return self._redacted(super().history(*index))

    def first_non_finite(self) -> History | None:
        found = super().first_non_finite()
        return found and self._redacted(found)

    def _redacted(self, history: History) -> History:
        steps = (
            replace(step, where=replace(step.where, text=""))
            if step.where and step.where.file in self.hidden
            else step
            for step in history
        )
        return replace(history, steps=tuple(steps))

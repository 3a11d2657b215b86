"""What becomes of one mutant, found as cheaply as may be."""

from contextlib import ExitStack, contextmanager
from unittest import mock

from komorebi._toolchain import build, thread_build
from komorebi.course._checking import trial
from komorebi.course._checking.check import check_answer, files_in
from komorebi.course._checking.exercise import solution_of

KILLED, SURVIVED, BROKEN, SAME = "killed", "survived", "does not compile", "same binary"
# Every solution needs less than a fifth of its budget, and an endless mutant takes all of it.
_BUDGETS = ("COMMAND_BUDGET", "THREAD_BUDGET", "CTA_BUDGET", "PROBLEM_BUDGET")


class SameBinary(BaseException):
    """Not an Exception, which a check would report as its own fault."""


class Judge:
    """For the mutants of one exercise."""

    def __init__(self, exercise):
        self._exercise = exercise
        self._original = []
        with self._watching(self._original.append):
            verdict = check_answer(exercise, solution_of(exercise))
        assert verdict.status == "passed", f"{exercise.id}'s solution fails: {verdict.message}"

    def fate_of(self, source):
        built = []
        # Only the first file's binary is watched, which says nothing of a second program or a host.
        names = [file.name for file in files_in(self._exercise, source)]
        is_whole = len(names) == 1 or all(name.endswith((".cpp", ".h")) for name in names)

        def stop_if_same(code):
            if is_whole and not built and self._original[:1] == [code]:
                raise SameBinary
            built.append(code)

        try:
            with self._watching(stop_if_same):
                verdict = check_answer(self._exercise, source)
        except SameBinary:
            return SAME
        assert verdict.status != "error", f"{verdict.message}\n\n{source}"
        if verdict.status == "passed":
            return SURVIVED
        broken = "not compile." in verdict.message.partition("\n")[0] or (
            self._exercise.file_name.endswith((".cpp", ".c")) and not built
        )
        return BROKEN if broken else KILLED

    @contextmanager
    def _watching(self, note):
        """Shortens the limits, and tells `note` the code that the answer is built to."""
        with ExitStack() as patches:
            for name in _BUDGETS:
                patches.enter_context(mock.patch.object(trial, name, getattr(trial, name) / 5))
            if self._exercise.file_name.endswith(".cpp"):
                patches.enter_context(_told(build, "for_program", note, "code", "globals"))
            elif self._exercise.file_name.endswith(".c"):
                patches.enter_context(_told(thread_build, "for_threads", note, "image"))
            yield


def _told(module, name, note, *parts):
    make = getattr(module, name)

    def made(*arguments):
        binaries = make(*arguments)
        note([bytes(getattr(one, part)) for one in binaries.values() for part in parts])
        return binaries

    return mock.patch.object(module, name, made)

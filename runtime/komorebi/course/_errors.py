"""The errors that are nobody's wrong answer."""


class WrongCall(Exception):
    """`kmr` reports it in one line, with exit code 2."""


class MachineGaveOut(Exception):
    """The grader's machine cut a check short, so nothing is known about the answer."""


class AnswerFailed(Exception):
    """A Python answer gave no result. The message says why, for its learner."""

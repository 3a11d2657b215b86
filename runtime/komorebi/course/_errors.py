"""The error that `kmr` reports in one line, with exit code 2."""


class WrongCall(Exception):
    pass

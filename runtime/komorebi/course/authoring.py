"""What an exercise is declared with. The book's teaching guide shows how to use it."""

from komorebi.course._checking.exercise import Exercise, WrongAnswer
from komorebi.course._checking.hosting.card import HostRecord
from komorebi.course._checking.trial import Trial, WrongResult

__all__ = ["Exercise", "HostRecord", "Trial", "WrongAnswer", "WrongResult"]

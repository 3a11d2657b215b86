"""What an exercise is declared with. The book's teaching guide shows how to use it."""

from komorebi.course._exercise import Exercise, Trial, WrongAnswer, WrongResult

__all__ = ["Exercise", "Trial", "WrongAnswer", "WrongResult"]

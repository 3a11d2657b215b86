"""Answers that are the host's side of a program.

Their Python runs apart, as every Python answer does, with a stand-in for `komorebi`. Each call is
sent here and made on the check's own card, so an answer can touch neither the card nor the verdict.
"""

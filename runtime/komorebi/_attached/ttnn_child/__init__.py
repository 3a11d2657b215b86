"""The process that holds the card.

It may run under another Python (3.10 or newer) that has ttnn and nothing of ours, so it imports
only ttnn, the standard library and itself.
"""

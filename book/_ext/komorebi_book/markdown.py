"""For directives that write Markdown."""


def plain(text: str) -> str:
    """Words that are not Markdown, made safe to stand in it."""
    return "".join(f"\\{letter}" if letter in "\\`*_<>[]{}|" else letter for letter in text)

"""Small pieces of the views' sentences."""


def named(cpu: str) -> str:
    return f"the {cpu}" if cpu in ("reader", "writer") else cpu


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"

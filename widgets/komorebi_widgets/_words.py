"""Small pieces of the views' sentences."""


def named(cpu: str) -> str:
    return f"the {cpu}" if cpu in ("reader", "writer") else cpu


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def x280_name(cluster: int, core: int) -> str:
    return f"X280 core {core} of cluster {cluster}"

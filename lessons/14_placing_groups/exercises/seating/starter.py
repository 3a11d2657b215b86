def place(counts):
    """The first core of each group."""
    return [0 for _ in counts]  # TODO: no two groups may share a core

def worthwhile(sizes, times):
    # TODO: the size at which the fixed cost is a tenth of the whole time.
    return 0.0

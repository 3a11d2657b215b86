def totals(run, readings):
    """For each (core, rain) in `readings`, the total that the core answers with."""
    # TODO: submit them all, and only then collect the results.

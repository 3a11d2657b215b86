def totals(run, group, vectors, subtotals, inbox):
    """For each tensor in `vectors`, the sum of the numbers that the group holds."""
    handles = []
    for vector in vectors:
        args = [vector.address, subtotals.address, inbox.address]
        run.submit("add", group=group, args=args)
        handles.append(run.submit("collect", group=group, args=args, result=True, exclusive=True))
    return [event.result for event in run.wait(handles)]

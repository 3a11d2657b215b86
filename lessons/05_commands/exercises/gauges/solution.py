def totals(run, readings):
    """For each (core, rain) in `readings`, the total that the core answers with."""
    handles = []
    for core, rain in readings:
        handles.append(run.submit(1, group=(core, 1), args=[rain], result=True))

    answers = []
    for handle in handles:
        answers.append(run.wait(handle).result)
    return answers

"""Complains on stderr, which changes the stored output, of a cell whose check could go stale.

That is a cell in which the card changes a tensor or an array that the host has not set first. If
the kernel stopped writing it, the last run's answer would still be there.
"""


def watch(shell):
    import functools
    import sys

    import numpy as np

    import komorebi as km

    session_of, fresh, before, arrays = {}, set(), {}, {}

    def complain(what):
        print(f"STALE: the card changes {what}, which this cell has not set", file=sys.stderr)

    def contents(tensor):
        try:
            return session_of[tensor].read(tensor)[0].tobytes()
        except km.KomorebiError:  # it is freed, or its card is closed
            return None

    def compare():
        for tensor, old in before.items():
            if contents(tensor) not in (None, old):
                complain(tensor)
        before.clear()

    def making(method):
        @functools.wraps(method)
        def make(session, *arguments, **named):
            tensor = method(session, *arguments, **named)
            session_of[tensor] = session
            fresh.add(tensor)
            return tensor

        return make

    def starting(method):
        @functools.wraps(method)
        def start(session, *arguments, **named):
            compare()
            fresh.update(named.get("fill", ()))
            here = {tensor for tensor, its in session_of.items() if its is session}
            before.update({tensor: contents(tensor) for tensor in here - fresh})
            return method(session, *arguments, **named)

        return start

    def before_cell(_):
        fresh.clear()
        held = shell.user_ns.items()
        arrays.update({k: (v, v.tobytes()) for k, v in held if isinstance(v, np.ndarray)})

    def after_cell(_):
        compare()
        for name, (array, old) in arrays.items():
            if array.tobytes() != old:
                complain(f"`{name}`")
        arrays.clear()

    for names, wrap in [(("tensor", "empty"), making), (("load", "launch"), starting)]:
        for name in names:
            setattr(km.Session, name, wrap(getattr(km.Session, name)))
    shell.events.register("pre_run_cell", before_cell)
    shell.events.register("post_run_cell", after_cell)


watch(get_ipython())  # noqa: F821
del watch

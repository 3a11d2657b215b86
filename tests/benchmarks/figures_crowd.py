"""A million routed messages, which take the host about a minute."""

from figure import KERNELS, Figure

import komorebi as km


def figures(session):
    run = session.load(km.Program("walk", {"compute": KERNELS / "walk.cpp"}).dynamic(1))
    event = run.wait(run.submit(1, (0, 120), [10_000, 100], exclusive=True), timeout=None)
    run.stop()
    what = "10,000 messages, each forwarded 100 times at random"
    yield Figure(what, "µs", 11_800, event.microseconds, True)

"""The grader's worker processes: silent, and never outliving the grader."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection

from komorebi.course._checking import python_process


@contextmanager
def worker_pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    context = multiprocessing.get_context("spawn")
    # Nothing is sent. The system closes our end however this process ends, even by SIGKILL.
    theirs, ours = context.Pipe(duplex=False)
    with theirs, ours:
        pool = ProcessPoolExecutor(workers, context, _start, (theirs,))
        try:
            yield pool
        except BaseException:
            ours.close()  # so that Ctrl-C does not wait for the answers in hand
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def _start(lifeline: Connection) -> None:
    os.setpgid(0, 0)  # a group of its own, which its compilers join
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: _end())
    # What answers print would bury the table, and could pass for a part of it.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    threading.Thread(target=_end_with_grader, args=(lifeline,), daemon=True).start()


def _end_with_grader(lifeline: Connection) -> None:
    lifeline.poll(None)
    _end()


def _end() -> None:
    python_process.end_all()
    os.killpg(os.getpid(), signal.SIGKILL)

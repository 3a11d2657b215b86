"""Checking many answers at once, in worker processes or on a Dask cluster."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from komorebi.course._checking import sandbox
from komorebi.course._checking.catalogue import course_version, exercises, problems
from komorebi.course._checking.check import Status, Verdict, check_answer, run_check
from komorebi.course._checking.exercise import is_python
from komorebi.course._errors import WrongCall
from komorebi.course._grading.workers import worker_pool
from komorebi.course._in_notebook.views import view_as_html

_NO_SANDBOX = (
    "This Python answer was not checked, because bubblewrap {}. Mend that. If you trust the "
    "answers, pass --no-sandbox, and not --require-sandbox."
)


@dataclass(frozen=True)
class Job:
    exercise: str
    source: str
    first_line: int
    is_starter: bool = False
    """Then it is run, although it is no attempt."""


@dataclass(frozen=True)
class GradingSettings:
    private: Path | None = None
    needs_sandbox: bool = False
    scheduler: str | None = None
    seed: int | None = None
    with_views: bool = False
    unattended: bool = False
    """As on Gradescope: answers give up root, and a lack of isolation is noted."""


def run_jobs(jobs: Sequence[Job], settings: GradingSettings) -> dict[Job, Verdict]:
    if settings.scheduler:
        finished = _on_dask(jobs, settings)
    else:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        finished = _in_processes(jobs, settings, min(len(jobs), cores or 1))
    # disable=None: drawn only on a terminal.
    return dict(iter(tqdm(finished, "Checking", len(jobs), False, unit="answer", disable=None)))


def _run(job: Job, settings: GradingSettings) -> Verdict:
    exercise = exercises(settings.private).get(job.exercise) or problems()[job.exercise]
    sandbox.without_root.set(settings.unattended)
    obstacle = sandbox.obstacle() if is_python(exercise) else None
    if obstacle and settings.needs_sandbox:
        return Verdict(Status.ERROR, _NO_SANDBOX.format(obstacle))
    check = run_check if job.is_starter else check_answer
    verdict = check(exercise, job.source, job.first_line, settings.seed)
    note = verdict.note
    if obstacle and settings.unattended:
        user = "the user nobody" if sandbox.gives_up_root() else "the grader's own user"
        note = f"Python answers ran without isolation, as {user}, because bubblewrap {obstacle}."
    view = view_as_html(verdict) if settings.with_views else ""
    # No report shows arrays or runs, and they would have to cross to another process.
    return replace(verdict, mismatch=None, launch=None, findings=(), runs=(), view=view, note=note)


def _in_processes(
    jobs: Sequence[Job], settings: GradingSettings, workers: int
) -> Iterator[tuple[Job, Verdict]]:
    if not jobs:
        return
    left = dict.fromkeys(jobs)
    with contextlib.suppress(BrokenProcessPool), worker_pool(workers) as pool:
        futures = {pool.submit(_run, job, settings): job for job in jobs}
        for future in as_completed(futures):
            yield futures[future], future.result()
            del left[futures[future]]
    # A worker died, and took the pool with it. Halving what is left finds the answer to blame.
    rest = list(left)
    if len(jobs) == 1 and rest:
        yield jobs[0], Verdict(Status.ERROR, "The process that was checking this answer died.")
    elif rest:
        yield from _in_processes(rest[: len(rest) // 2], settings, workers)
        yield from _in_processes(rest[len(rest) // 2 :], settings, workers)


def _describe_worker(private: Path | None) -> tuple[str, list[str]]:
    exercises.cache_clear()  # a worker outlives edits to the instructor's folder
    return course_version(), _ids(private)


def _ids(private: Path | None) -> list[str]:
    """A problem's has its marks, or workers could give different medals for one score."""
    return [*exercises(private), *(f"{id} {one.marks}" for id, one in problems().items())]


def _on_dask(jobs: Sequence[Job], settings: GradingSettings) -> Iterator[tuple[Job, Verdict]]:
    try:
        import distributed
    except ImportError as error:
        raise WrongCall("--scheduler needs Dask: install the course's `dask` extra") from error
    try:
        client = distributed.Client(settings.scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WrongCall(f"cannot reach a scheduler at {settings.scheduler}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
            workers = client.run(_describe_worker, settings.private)
        except Exception as error:
            raise WrongCall(f"the cluster's workers cannot grade: {error}") from error
        ours = course_version(), _ids(settings.private)
        for address, theirs in workers.items():
            if (theirs[0], list(theirs[1])) != ours:
                raise WrongCall(f"the worker {address} has another course, or other exercises")
        futures = {client.submit(_run, job, settings, pure=False): job for job in jobs}
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                verdict = future.result()
            except Exception as error:  # a lost worker costs only this answer
                verdict = Verdict(Status.ERROR, f"The cluster could not check it: {error}")
            yield futures[future], verdict

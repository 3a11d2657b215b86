"""Waiting for a run's threads, and stopping them."""

from collections.abc import Callable, Iterable

from komorebi._backend import Threads
from komorebi._base import arguments, chip
from komorebi._errors import ThreadFailed
from komorebi._findings import Finding
from komorebi._host import showing
from komorebi._host.driver import Driver
from komorebi.thread import ThreadResult

_GRACE_SECONDS = 1.0
# The card moves only while the host waits. A real one would have run this long before a stop.
_HEAD_START_SECONDS = 0.02
_LONGEST_CARD_SECONDS = 3600


class ThreadWaits:
    def __init__(self, driver: Driver, threads: Threads) -> None:
        self._driver = driver
        self._threads = threads
        self._late: set[int] = set()
        self._stuck: set[int] = set()
        self._results: dict[int, ThreadResult] = {}

    def result(self, timeout: object) -> ThreadResult:
        lowest = min(self._threads.runs)
        self._wait(lambda: not self._live([lowest]), arguments.timeout(timeout))
        self._late.update(self._live([lowest]))
        self._stop([lowest])
        self._raise_run_failure([lowest])
        if lowest in self._stuck:
            raise self._failure(lowest, [lowest])
        self.log_findings()
        return self._result(lowest)

    def results(self, timeout: object) -> dict[int, ThreadResult]:
        clusters = list(self._threads.runs)

        def failed() -> list[int]:
            ended = (cluster for cluster in clusters if not self._live([cluster]))
            return [c for c in ended if not self._result(c).ran or self._result(c).error != "none"]

        self._wait(lambda: not self._live(clusters) or bool(failed()), arguments.timeout(timeout))
        if not failed():
            self._late.update(self._live(clusters))
        culprits = failed() or self._live(clusters)
        self._stop(clusters)
        self._raise_run_failure(clusters)
        if culprits:
            raise self._failure(culprits[0], clusters)
        self.log_findings()
        return {cluster: self._result(cluster) for cluster in clusters}

    def stop_all(self) -> ThreadFailed | None:
        """The error for a thread that turns out to be stuck."""
        running = self._live(self._threads.runs)
        self._wait(lambda: not self._live(running), _GRACE_SECONDS, _HEAD_START_SECONDS)
        self._stop(running)
        stuck = [cluster for cluster in running if cluster in self._stuck]
        return self._failure(stuck[0], self._threads.runs) if stuck else None

    def log_findings(self) -> None:
        """Errors that a thread has had in its own terms, and that so are not raised."""
        for finding in self._unshown_errors():
            showing.show(finding, self._driver.log)

    def _unshown_errors(self) -> list[Finding]:
        return list(filter(self._driver.first_showing, self._driver.loaded.findings()))

    def _live(self, clusters: Iterable[int]) -> list[int]:
        return [cluster for cluster in clusters if self._threads.is_live(cluster)]

    def _wait(
        self, done: Callable[[], bool], seconds: float, card_seconds: float | None = None
    ) -> None:
        """A parked thread takes no host time, so the limit holds on the card's clock as well."""
        loaded = self._driver.loaded
        limit = min(card_seconds or seconds, _LONGEST_CARD_SECONDS)
        until = loaded.cycles + round(limit * 1e6 * chip.CYCLES_PER_MICROSECOND)
        self._driver.pump(lambda: done() or loaded.cycles >= until, seconds, until=until)

    def _stop(self, clusters: list[int]) -> None:
        self._threads.request_stop(clusters)
        self._wait(lambda: not self._live(clusters), _GRACE_SECONDS)
        for cluster in self._live(clusters):
            self._stuck.add(cluster)
            self._threads.abandon(cluster)

    def _raise_run_failure(self, clusters: list[int]) -> None:
        returned = all(self._threads.result(cluster).ran for cluster in clusters)
        if not self._driver.error_was_raised or not (
            returned or self._driver.told_threads_of_failure()
        ):
            self._driver.raise_failure()

    def _result(self, cluster: int) -> ThreadResult:
        if cluster not in self._results:
            result = self._threads.result(cluster)
            if cluster in self._stuck:
                detail = f"still running {_GRACE_SECONDS:g} s after it was asked to stop"
                result = result._replace(stuck=True, detail=detail)
            self._results[cluster] = result._replace(ran=result.ran and cluster not in self._late)
        return self._results[cluster]

    def _failure(self, cluster: int, clusters: Iterable[int]) -> ThreadFailed:
        result = self._result(cluster)
        if result.stuck:
            what = f"was {result.detail}"
        elif result.ran:
            what = f"ended with the library error {result.error!r}{_CAUSES[result.error]}"
        else:
            what = "had not returned by the timeout"
        self._unshown_errors()
        return ThreadFailed(
            f"The thread on cluster {cluster} {what}.",
            [one for one in self._driver.loaded.findings() if one.severity == "error"],
            cluster=cluster,
            results={one: self._result(one) for one in clusters},
            _make_trace=self._driver.loaded.trace,
            _debug=self._driver.loaded.debug,
        )


_CAUSES = {
    "late": ": a wait reached its deadline, or the thread's",
    "stopped": ": a stop ended one of its waits",
    "parallel": ": a call for core 0 was made elsewhere, or a parallel call inside another",
    "result": ": kmx_result takes at most 48 words",
}

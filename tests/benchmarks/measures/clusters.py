"""What a second cluster and an interruption add to the workers' CPU time."""

import subprocess
from collections import Counter
from contextlib import suppress

import psutil

from tests.benchmarks.report import Line, duration, ratio
from tests.support.installation import wait_until

TWO_CLUSTERS, INTERRUPTED = 1.15, 2
LEAST_SHARE = 0.1
WARM_UP_ROWS = 20


class Clusters:
    """Started and warmed up, so that their start-up is left out."""

    def __init__(self, subject, count):
        self.subject, self.commands = subject, []
        for number in range(1, count + 1):
            # Each must do the first import alone, to be sure of its share in it.
            for earlier in self._processes():
                earlier.suspend()
            self.commands.append(subject.start("qcluster", stderr=subprocess.DEVNULL))
            wait_until(lambda number=number: subject.count("imports_worker WHERE lane = 'supervisor'") == number)
            subject.run("import_manifest", "--no-fetch", subject.manifest(WARM_UP_ROWS))
            wait_until(lambda number=number: subject.count("imports_worker") == number)
        for process in self._processes():
            process.resume()

    def cpu_seconds(self):
        """Of each process of each cluster."""
        seconds = Counter()
        for place, command in enumerate(self.commands):
            for process in psutil.Process(command.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    seconds[place, process.pid] = sum(process.cpu_times()[:2])
        return seconds

    def stop(self):
        for command in self.commands:
            command.terminate()
            command.wait()

    def _processes(self):
        return [psutil.Process(command.pid) for command in self.commands]


def two_clusters(bench):
    if not bench.server:
        return
    (alone,), shares = (_import(bench, count) for count in (1, 2))
    yield ratio(f"Two clusters' CPU time for {bench.rows:,} rows", sum(shares), alone, "for one", TWO_CLUSTERS)
    least = min(shares) / sum(shares)
    yield Line("The less busy cluster's share", f"{least:.0%}", duration(sum(shares)), "≥ 10%", least >= LEAST_SHARE)


def interrupted(bench):
    (quiet,), (killed,) = _import(bench, 1), _import(bench, 1, kill=True)
    yield ratio(
        f"Workers' CPU time for {bench.rows:,} rows, one killed midway", killed, quiet, "if none is", INTERRUPTED
    )


def _import(bench, count, *, kill=False):
    """Each cluster's CPU time."""
    with bench.copy() as subject:
        clusters = Clusters(subject, count)
        manifest, before = subject.manifest(bench.rows), clusters.cpu_seconds()
        importing = subject.start("import_manifest", "--no-fetch", manifest, stdout=subprocess.DEVNULL)
        spent = Counter()
        if kill:
            busy = (
                "SELECT pid FROM imports_worker WHERE id IN (SELECT worker FROM imports_task WHERE status = 'running')"
            )
            ((pid,),) = wait_until(lambda: subject.sql(busy))
            spent = clusters.cpu_seconds()
            psutil.Process(pid).kill()
        assert importing.wait() == 0
        spent = (spent | clusters.cpu_seconds()) - before
        clusters.stop()
        assert subject.count("imports_importedkrithi WHERE awaiting != ''") == 0
    return [sum(seconds for (of, _), seconds in spent.items() if of == place) for place in range(count)]

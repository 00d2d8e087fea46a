"""A django-q2 cluster in a process group of its own, which ends when the process that started it does."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path

import django
from django.conf import settings


class ClusterProcess:
    def __init__(self, queue_name: str) -> None:
        code = str(Path(__file__).resolve().parents[2])
        environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": settings.SETTINGS_MODULE,
            # Tasks are signed, so the cluster must use our key even if the key file has changed since.
            "GRANTHA_SECRET_KEY": settings.SECRET_KEY,
            "PYTHONPATH": os.pathsep.join(filter(None, [code, os.environ.get("PYTHONPATH")])),
        }
        self._doorbell, self._button = os.pipe()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, queue_name, str(self._doorbell)],
            env=environment,
            pass_fds=[self._doorbell],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._process.stdout
        self._output = self._process.stdout.fileno()
        os.set_blocking(self._output, False)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ring(self) -> None:
        """Says that a task is waiting."""
        os.write(self._button, b".")

    def complaints(self) -> list[str]:
        """What workers have said, since the last call, about a database that they could not use."""
        try:
            return os.read(self._output, 65536).decode(errors="replace").splitlines()
        except BlockingIOError:
            return []

    def stop(self) -> None:
        """Kills outright: all work is in transactions, and django-q2's own stop can hang for good."""
        with self._process, suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        os.close(self._doorbell)
        os.close(self._button)


def _serve(queue_name: str, doorbell: int) -> None:
    django.setup()
    from django_q.brokers import get_broker
    from django_q.cluster import Cluster

    lifeline = os.dup(sys.stdin.fileno())

    def die_when_any_ends(*handles: int) -> None:
        wait(handles)
        os.killpg(0, signal.SIGKILL)

    def watch() -> None:
        threading.Thread(target=die_when_any_ends, args=[lifeline], daemon=True).start()

    # Every process watches for itself, since it may be the only one to survive.
    os.register_at_fork(after_in_child=watch)
    broker = get_broker(queue_name)
    broker.doorbell = doorbell
    cluster = Cluster(broker)
    cluster.start()
    die_when_any_ends(lifeline, cluster.sentinel.sentinel)


if __name__ == "__main__":
    _serve(sys.argv[1], int(sys.argv[2]))

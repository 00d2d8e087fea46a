import os
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection
from django_q.brokers.orm import ORM

POLL_SECONDS = 5


class ReconnectingBroker(ORM):
    """Waits out a database fault, which the supervisor reports, where django-q2's processes would die of it."""

    wake_pipe: int  # the supervisor writes to it after each task, so that an idle cluster hardly polls

    def dequeue(self) -> Any:
        try:
            if tasks := super().dequeue():
                return tasks
        except DatabaseError:
            connection.close()
        if wait([self.wake_pipe], POLL_SECONDS):
            os.read(self.wake_pipe, 4096)
        return None

    def acknowledge(self, task_id: int) -> None:
        # Delivering a lane's task again does nothing.
        with suppress(DatabaseError):
            super().acknowledge(task_id)

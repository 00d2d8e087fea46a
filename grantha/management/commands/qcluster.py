import threading
from typing import Any

from catalog import commands
from grantha.stopping import until_stopped
from imports.stages.pipeline import workers


class Command(commands.Command):
    """Takes the place of django-q2's own command, whose cluster nothing would feed or restart."""

    help = "Runs workers, without the admin, until stopped."

    def handle(self, **_: Any) -> None:
        with until_stopped(), workers():
            self.remark("The workers are running (Ctrl-C stops them)")
            threading.Event().wait()

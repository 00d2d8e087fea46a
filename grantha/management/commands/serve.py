import gc
from threading import Thread
from typing import Any

import waitress
from django.conf import settings
from django.core.management import CommandParser
from django.core.wsgi import get_wsgi_application
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.urls import reverse

from catalog import commands
from catalog.errors import Refusal
from catalog.search.keys import text_key
from catalog.storage.connections import PENDING_KILOBYTES
from grantha.first_run import create_first_admin
from grantha.stopping import until_stopped
from imports.stages.pipeline import workers

LARGEST_REQUEST = 150 * 2**20  # above the manifest limit, which has a kinder message


class Command(commands.Command):
    help = "Runs the admin and the workers together."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="8000 unless given; 0 picks a free one")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on; 127.0.0.1 unless given")

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        if not 0 <= port <= 65535:
            raise Refusal("A port is a number from 0 to 65535.")
        connection_created.connect(_leave_upkeep_to_workers)
        try:
            server = waitress.create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=8,
                max_request_body_size=LARGEST_REQUEST,
                **settings.GRANTHA_SERVER_OPTIONS,
            )
        except (OSError, ValueError) as error:
            raise Refusal(f"Cannot listen on {host}, port {port} ({error}). Try another with --port.") from error
        if password := create_first_admin("admin"):
            self.say(f"Username: admin\nPassword: {password}")
            self.say("The password is shown only now. `grantha changepassword admin` sets a new one.")
        with until_stopped(), workers():
            address = f"[{host}]" if ":" in host else host
            self.say(f"Grantha is at http://{address}:{getattr(server, 'effective_port', port)}/ (Ctrl-C stops it)")
            self.stdout.flush()
            Thread(target=_warm_up, daemon=True).start()
            server.run()


def _warm_up() -> None:
    """The admin, and the library that reads Indic scripts, take longer to load than a page should."""
    reverse("admin:index")
    text_key("ராம")
    # Many short searches for cycles, among new objects only, hold up no request as one long one would.
    gc.freeze()
    gc.set_threshold(5_000)


def _leave_upkeep_to_workers(*, connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Whoever fills SQLite's log or the search index's list empties it too, and that should not be a curator."""
    if connection.vendor == "sqlite":
        connection.connection.execute(f"PRAGMA wal_autocheckpoint={2 * settings.SQLITE_CHECKPOINT_PAGES}")
    else:
        connection.connection.execute(f"SET gin_pending_list_limit = {2 * PENDING_KILOBYTES}")

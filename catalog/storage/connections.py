"""What each new database connection is given."""

from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper
from filelock import FileLock, Timeout

LONGEST_WAIT_SECONDS = 60
WRITING = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
# A machine that freezes inside a transaction must not hold the write lock for good.
# The default cost of a page is a spinning disk's, and has a chunk's keys looked up by reading the whole table.
POSTGRESQL_SESSION = "SET idle_in_transaction_session_timeout = '45s'; SET random_page_cost = 1.1"


def configure(*, connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor == "postgresql":
        # Not as start-up options, which PgBouncer refuses.
        with connection.wrap_database_errors:
            connection.connection.execute(POSTGRESQL_SESSION)
    elif _queue_for_sqlite not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _queue_for_sqlite)


def _queue_for_sqlite(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    """SQLite's waiting writers only poll, so one that writes chunk after chunk would starve the admin and heartbeats.

    Each writer therefore holds a file lock while it waits for SQLite's own, and the busy one cannot cut back in.
    """
    connection = context["connection"]
    if connection.connection.in_transaction or not sql.startswith(WRITING):
        return execute(sql, params, many, context)
    try:
        with FileLock(f"{connection.settings_dict['NAME']}.line").acquire(LONGEST_WAIT_SECONDS, poll_interval=0.002):
            return execute(sql, params, many, context)
    except Timeout as timeout:
        raise OperationalError("another process has kept it locked for over a minute") from timeout

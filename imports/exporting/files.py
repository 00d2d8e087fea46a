"""Writes a file so that a failure leaves the old one as it was."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4

from django.conf import settings
from django.db import connection

from catalog.errors import Refusal

DRAFT = ".grantha-"


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        if target in _own_files():
            raise Refusal(f"{path} is one of Grantha’s own files. Choose another name.")
        _remove_abandoned_drafts(target.parent)
        draft = target.with_name(f"{DRAFT}{uuid4().hex}")
        mode = 0o600 if private else target.stat().st_mode & 0o777 if target.exists() else 0o666
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                with suppress(OSError):  # some network folders have no locks, and then no draft is taken for abandoned
                    fcntl.flock(file, fcntl.LOCK_EX)
                yield file
                file.flush()
                os.fsync(file.fileno())
                draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Refusal(f"{path} could not be written: {error.strerror}.") from error


def _remove_abandoned_drafts(folder: Path) -> None:
    """Those of killed commands. A live one locks its draft before it writes to it."""
    for draft in folder.glob(DRAFT + "[0-9a-f]" * 32):
        with suppress(OSError), draft.open("r+b") as file:
            if file.read(1) or time.time() - draft.stat().st_mtime > 60:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                draft.unlink()


def _own_files() -> set[Path]:
    """The embedded database counts even while PostgreSQL is in use. Its latest writes are in the files beside it."""
    databases = (connection.settings_dict["NAME"], settings.GRANTHA_HOME / "grantha.sqlite3")
    files = [Path(f"{database}{ending}") for database in databases for ending in ("", "-wal", "-shm")]
    return {file.resolve() for file in [*files, settings.GRANTHA_HOME / "secret-key"]}

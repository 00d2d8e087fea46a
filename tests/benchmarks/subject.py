"""An installation under measurement."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import psutil
import psycopg

from tests.benchmarks import songs
from tests.support.installation import ROOT, Installation

SAMPLE_SECONDS = 0.2


class Run(NamedTuple):
    seconds: float
    megabytes: float  # of its largest process
    statements: int  # from all its processes


class Subject(Installation):
    def __init__(self, folder, *, server, rows):
        super().__init__(tempfile.mkdtemp(dir=folder), server=server)
        self.rows = rows
        self.env.pop("GRANTHA_HOST_RATE", None)
        self.env.pop("GRANTHA_GLOBAL_RATE", None)
        self.env["DJANGO_SETTINGS_MODULE"] = "grantha.settings"

    def __exit__(self, *error):
        super().__exit__(*error)
        shutil.rmtree(self.folder)

    def copy_from(self, other):
        shutil.copytree(other.folder / "home", self.folder / "home")
        if self.server:
            self._administer(f"DROP DATABASE {self.database}")
            self._administer(f"CREATE DATABASE {self.database} TEMPLATE {other.database}")

    def manifest(self, count):
        """A file of the next rows that this installation has not seen."""
        return self.manifest_of(islice(self.rows, count))

    def manifest_of(self, rows):
        """With a name of its own, so that it is a new list."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return songs.write(folder / f"{folder.name}.csv", list(rows))

    def sql(self, *statements):
        """The rows that the last statement gives."""
        if self.server:
            connection = psycopg.connect(self.env["DATABASE_URL"], autocommit=True)
        else:
            connection = sqlite3.connect(self.folder / "home/grantha.sqlite3", timeout=60, isolation_level=None)
        with closing(connection):
            for statement in statements:
                cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def count(self, rows):
        return self.sql(f"SELECT count(*) FROM {rows}")[0][0]

    def version(self):
        if self.server:
            return f"PostgreSQL {self.sql('SHOW server_version')[0][0].split()[0]}"
        return f"SQLite {sqlite3.sqlite_version}"

    def inside(self, function, *arguments):
        """Calls a function of the `inside` package in a new process of this installation."""
        command = [sys.executable, "-m", "tests.benchmarks.inside", function, json.dumps(arguments, default=str)]
        done = subprocess.run(command, env=self.env, cwd=ROOT, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    def watch(self, *words):
        """Runs a command from start to end, with whatever workers it starts."""
        with tempfile.NamedTemporaryFile("r", dir=self.folder) as log, tempfile.TemporaryFile(dir=self.folder) as said:
            paths = [str(Path(__file__).with_name("probe")), *filter(None, [self.env.get("PYTHONPATH")])]
            probe = {"PYTHONPATH": os.pathsep.join(paths), "BENCH_STATEMENTS": log.name}
            started, megabytes = time.monotonic(), 0
            process = self.start(*words, env=probe, stdout=said, stderr=said)
            while process.poll() is None:
                megabytes = max(megabytes, largest_process(process))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(SAMPLE_SECONDS)
            seconds = time.monotonic() - started
            said.seek(0)
            assert process.returncode == 0, said.read().decode()
            statements = sum(1 for _ in log)
        assert statements, "the probe saw no statement"
        return Run(seconds, megabytes, statements)


def largest_process(parent):
    """Resident megabytes. Sampled, since the system's own peak leaves out workers that were killed."""
    sizes = [0]
    with suppress(psutil.Error):
        root = psutil.Process(parent.pid)
        for process in [root, *root.children(recursive=True)]:
            sizes.append(process.memory_info().rss)
    return max(sizes) / 2**20

"""The trigram indexes: all that differs between the databases. They change the speed, never the answer."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Replace

from catalog.models import SearchEntry
from catalog.storage.bulk import either

# Every part is needed, and any one of a part's texts will do.
Needs = tuple[tuple[str, ...], ...]

TRIGRAM = 3
TABLE = SearchEntry._meta.db_table
# A third of a lyric's letters are "a", so nearly every lyric has "ara". Without it, trigrams tell songs apart.
LEFT_OUT = {"heading": "", "everything": "a"}

logger = logging.getLogger(__name__)


def entries_with(column: str, needs: Needs, *, by_index: bool = True) -> QuerySet[SearchEntry]:
    entries = SearchEntry.objects.filter(_holds(column, needs))
    shortened = (tuple(text.replace(LEFT_OUT[column], "") for text in part) for part in needs)
    indexed = tuple(part for part in shortened if min(map(len, part)) >= TRIGRAM)
    if not (by_index and indexed):
        return entries
    if connection.vendor != "sqlite":
        expression = Replace(column, Value(LEFT_OUT[column]), output_field=TextField())
        return entries.alias(indexed=expression).filter(_holds("indexed", indexed))
    if not _sqlite_has_trigrams():
        return entries
    # A join, which the ORM cannot otherwise make: SQLite would work a subquery out in full before any LIMIT.
    index = _index(column)
    match = " AND ".join(f"({' OR '.join(map(_trigrams, part))})" for part in indexed)
    return entries.extra(tables=[index], where=[f"{index} MATCH %s", f"+{index}.rowid = id"], params=[match])


def _holds(column: str, needs: Needs) -> Q:
    return Q(*(either(Q((f"{column}__contains", text)) for text in part) for part in needs))


def create_indexes(**_: Any) -> None:
    """Runs after every `migrate` and `flush`."""
    if TABLE not in connection.introspection.table_names():
        return
    statements = _for_sqlite() if connection.vendor == "sqlite" else _for_postgresql()
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
    except DatabaseError as error:
        logger.warning("Search will work, but slowly in a large catalogue: its index could not be made (%s)", error)


def _for_postgresql() -> Iterator[str]:
    yield "CREATE EXTENSION IF NOT EXISTS pg_trgm"
    for column in LEFT_OUT:
        yield f"CREATE INDEX IF NOT EXISTS {_index(column)} ON {TABLE} USING gin ({_indexed(column)} gin_trgm_ops)"


def _for_sqlite() -> Iterator[str]:
    for column in LEFT_OUT:
        index = _index(column)
        # The triggers also go when a migration remakes the table.
        if f"{index}_update" in _triggers():
            continue
        options = "content='', tokenize=trigram, detail=none, columnsize=0"
        yield f"DROP TABLE IF EXISTS {index}"
        yield f"CREATE VIRTUAL TABLE {index} USING fts5(text, {options})"
        yield f"INSERT INTO {index} (rowid, text) SELECT id, {_indexed(column)} FROM {TABLE}"
        add = f"INSERT INTO {index} (rowid, text) VALUES (new.id, {_indexed(column, 'new.')});"
        remove = f"INSERT INTO {index} ({index}, rowid, text) VALUES ('delete', old.id, {_indexed(column, 'old.')});"
        for event, steps in [("insert", add), ("delete", remove), ("update", remove + add)]:
            yield f"CREATE TRIGGER IF NOT EXISTS {index}_{event} AFTER {event} ON {TABLE} BEGIN {steps} END"


def _indexed(column: str, of: str = "") -> str:
    return f"replace({of}{column}, '{LEFT_OUT[column]}', '')"


@cache
def _sqlite_has_trigrams() -> bool:
    with closing(sqlite3.connect(":memory:")) as scratch:
        try:
            scratch.execute("CREATE VIRTUAL TABLE trial USING fts5(text, tokenize=trigram)")
        except sqlite3.OperationalError:
            return False
    return True


def _triggers() -> set[str]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        return {name for (name,) in cursor.fetchall()}


def _index(column: str) -> str:
    return f"search_{column}"


def _trigrams(text: str) -> str:
    trigrams = dict.fromkeys(text[start : start + TRIGRAM] for start in range(len(text) - TRIGRAM + 1))
    return "(" + " AND ".join(f'"{trigram}"' for trigram in trigrams) + ")"

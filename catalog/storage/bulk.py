"""Many rows in one statement.

Django's bulk methods send SQLite 999 values at a time and compile an expression for each value; these do neither.
With `bulk_create` in their place an import or a bulk approve takes nearly twice the time. Use it for all else.
"""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, islice
from operator import or_
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, models
from django.db.models.expressions import RawSQL

T = TypeVar("T")
CHUNK = 250
MOST_VALUES = 30_000  # SQLite allows 32,766

_PLAIN = (models.CharField, models.TextField, models.IntegerField, models.BooleanField, models.FloatField)
_to_json = DjangoJSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def insert(objects: Sequence[models.Model], *, replacing: Sequence[str] = ()) -> None:
    """Inserts instances of one model. Ids that the database assigns are not read back."""
    if objects:
        model = type(objects[0])
        fields = [field.attname for field in model._meta.concrete_fields if not isinstance(field, models.AutoField)]
        insert_values(model, fields, _values(objects, fields), replacing=replacing)


def insert_values(
    model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]], *, replacing: Sequence[str] = ()
) -> None:
    """Inserts tuples; other fields get their defaults. `replacing` names a unique key whose rows are overwritten."""
    given = _fields(model, fields)
    rest = [f for f in model._meta.concrete_fields if f not in given and not (f.primary_key or f.null)]
    defaults = [_converter(field)(field.get_default()) for field in rest]
    head, tail = f"INSERT INTO {_quote(model._meta.db_table)} ({_columns(given + rest)})", ""
    if replacing:
        key = _fields(model, replacing)
        changes = ", ".join(f"{c} = excluded.{c}" for c in (_columns([f]) for f in given if f not in key))
        tail = f"ON CONFLICT ({_columns(key)}) DO " + (f"UPDATE SET {changes}" if changes else "NOTHING")
    for sent in _as_sql(model, given, rows):
        chosen = ", ".join(sent.terms + ["%s"] * len(defaults))
        # SQLite would copy a WHERE into every row, in quadratic time.
        query = f"SELECT {chosen} FROM {sent.table} LIMIT {sent.length} OFFSET 1"
        _execute(f"{head} {query} {tail}", sent.shared + defaults + sent.bound)


def update(objects: Sequence[models.Model], fields: Sequence[str]) -> None:
    if objects and fields:
        model = type(objects[0])
        update_values(model, fields, _values(objects, [model._meta.pk.attname, *fields]))


def update_values(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row is a primary key followed by the new values of `fields`."""
    table, given = _quote(model._meta.db_table), [model._meta.pk, *_fields(model, fields)]
    key, *columns = (_columns([field]) for field in given)
    for sent in _as_sql(model, given, rows):
        changes = ", ".join(f"{column} = {term}" for column, term in zip(columns, sent.terms[1:], strict=True))
        statement = f"UPDATE {table} SET {changes} FROM {sent.table} WHERE {table}.{key} = {sent.terms[0]}"
        _execute(statement, sent.shared + sent.bound)


def listed(keys: Collection[int] | Collection[UUID]) -> RawSQL:
    """Numbers or ids for an `in` filter. Django would prepare each by itself, which takes longer than the look-up."""
    write_out: Any = _number if isinstance(next(iter(keys), 0), int) else _id
    return RawSQL(",".join(map(write_out, keys)) or "NULL", [])


def either(conditions: Iterable[models.Q]) -> models.Q:
    return reduce(or_, conditions, models.Q())


def as_stored(value: Any) -> Any:
    """`value` as it would come back from a JSON column."""
    return json.loads(_to_json(value))


class _SqlRows(NamedTuple):
    """Some rows as SQL. Binding a value costs more than storing it, so as few as can be are bound."""

    terms: list[str]  # for each field, a column of the table, or a placeholder for the value that all rows share
    shared: list[Any]
    table: str  # its first row is no data
    bound: list[Any]
    length: int


def _as_sql(model: type[models.Model], fields: list[Any], rows: Iterable[Sequence[Any]]) -> Iterator[_SqlRows]:
    for chunk in chunks(rows, MOST_VALUES // len(fields)):
        terms, shared, bound, columns = [], [], [], list[list[str]]()
        for field, given in zip(fields, zip(*chunk, strict=True), strict=True):
            convert, write_out = _converter(field), _literal(field)
            values = given if write_out or convert is _same else tuple(map(convert, given))
            if columns and values.count(values[0]) == len(values):
                terms.append("%s")
                shared.append(convert(given[0]))
                continue
            # A first row of typed NULLs tells PostgreSQL the column types, with no casts for SQLite to misread.
            typed = f"(SELECT {_quote(field.column)} FROM {_quote(model._meta.db_table)} LIMIT 0)"
            columns.append([typed, *(map(write_out, values) if write_out else ["%s"] * len(values))])
            terms.append(f"new.column{len(columns)}")
            bound += [] if write_out else [values]
        table = f"(VALUES ({'),('.join(map(','.join, zip(*columns, strict=True)))})) AS new"
        yield _SqlRows(terms, shared, table, list(chain.from_iterable(zip(*bound, strict=True))), len(chunk))


def _execute(statement: str, values: list[Any]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def _converter(field: Any) -> Callable[[Any], Any]:
    target = _target(field)
    if isinstance(target, models.UUIDField):
        return lambda value: value and value.hex
    if isinstance(target, models.JSONField):
        return lambda value: None if value is None else "[]" if value in ([], ()) else _to_json(value)
    if isinstance(target, _PLAIN):
        return _same
    return lambda value: field.get_db_prep_save(value, connection)


def _literal(field: Any) -> Callable[[Any], str] | None:
    """Only numbers and ids are written into a statement, since they cannot hold text."""
    target = _target(field)
    return _id if isinstance(target, models.UUIDField) else _number if isinstance(target, models.IntegerField) else None


def _id(value: UUID | None) -> str:
    return "NULL" if value is None else f"'{value.int.to_bytes(16).hex()}'"


def _number(value: int | None) -> str:
    return "NULL" if value is None else f"{value:d}"


def _target(field: Any) -> Any:
    while field.is_relation:
        field = field.target_field
    return field


def _same(value: Any) -> Any:
    return value


def _values(objects: Sequence[models.Model], fields: Sequence[str]) -> list[list[Any]]:
    names = [field.attname for field in _fields(type(objects[0]), fields)]
    return [[getattr(instance, name) for name in names] for instance in objects]


def _fields(model: type[models.Model], names: Iterable[str]) -> list[Any]:
    return [model._meta.get_field(name) for name in names]


def _columns(fields: Iterable[Any]) -> str:
    return ", ".join(_quote(field.column) for field in fields)


def _quote(name: str) -> str:
    return connection.ops.quote_name(name)

"""What became of each line of a manifest. The original cells come last, so that a corrected report can be imported."""

from collections.abc import Iterable, Iterator

from catalog.text import unescaped
from imports.exporting.formats import Cell, Export, Record
from imports.manifest.lines import FileLine
from imports.models import Batch, ManifestLine
from imports.review.blockers import blockers

CHUNK = 1000
OF_LINES = {"line": "Line", "outcome": "Outcome", "reason": "Reason"}
OF_ROWS = {"status": "Status", "blockers": "Blockers", "scrape_error": "Fetch error"}
ROW_FIELDS = ["url", "status", "scrape_error", "name_blockers", "names_settled", "duplicate", "awaiting"]


def export_report(batch: Batch) -> Export:
    return _export(f"batch-{batch.pk}-report", _records(batch), OF_LINES | OF_ROWS, batch.headers)


def export_refusals(lines: Iterable[FileLine], headers: list[str]) -> Export:
    return _export("refused-lines", map(_describe, lines), OF_LINES, headers)


def _export(name: str, records: Iterable[Record], columns: dict[str, str], headers: list[str]) -> Export:
    def cells(record: Record) -> list[Cell]:
        ours = ["\n".join(record[key]) if key == "blockers" else record[key] for key in columns]
        return [*ours, *map(unescaped, record["cells"])]

    return Export(name, records, [*columns.values(), *headers], cells)


def _describe(line: FileLine | ManifestLine) -> Record:
    return {"line": line.number, "outcome": line.outcome, "reason": line.reason or None, "cells": line.cells}


def _records(batch: Batch) -> Iterator[Record]:
    fields = ["batch", "number", "outcome", "reason", "cells", *(f"row__{field}" for field in ROW_FIELDS)]
    lines, last = batch.lines.select_related("row").only(*fields).order_by("number"), 0
    while chunk := list(lines.filter(number__gt=last)[:CHUNK]):
        last = chunk[-1].number
        for line in chunk:
            row = line.row
            yield _describe(line) | {
                "url": (row.url or None) if row else None,
                "status": row.status if row else None,
                "blockers": blockers(row) if row else [],
                "scrape_error": (row.scrape_error or None) if row else None,
            }

"""Proposed changes become what their lists and pages say, and curators' past edits become their choices.

What takes live code is left to `finish_upgrade`, by two marks: a row with no `quality_parts` is to be read again, and
a choice that dismisses "*" stands for whatever the sources say about its field.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any
from uuid import UUID, uuid4, uuid5

from django.db import migrations, models

NAMESPACE = UUID("5b0d7a3e-6c1f-4f58-9a52-67e1c0a4d2b9")
FIELDS = ("title", "composer", "ragas", "tala", "deity", "temple", "language", "form")
LYRIC_COLUMNS = {"lyrics": "scraped", "meaning": "meaning", "variants": "variants"}
CHOSEN, WHATEVER_IS_SAID = "", "*"

Fields = set[tuple[UUID, str]]  # each a krithi, and the name of a field


def upgrade(apps: Any, schema_editor: Any) -> None:
    proposals = _Proposals(apps)
    rows = apps.get_model("imports", "Proposal").objects.order_by("row").values_list("row", flat=True).distinct()
    for ids in _chunks(list(rows)):
        proposals.apply(ids)
    chosen = set(_corrected_rows(apps)) | set(_edited_krithis(apps))
    dismissed = (chosen | proposals.dismissed) - proposals.open
    model = apps.get_model("catalog", "Choice")
    live = set(apps.get_model("catalog", "Krithi")._base_manager.values_list("pk", flat=True))
    choices = [(*field, CHOSEN) for field in chosen] + [(*field, WHATEVER_IS_SAID) for field in dismissed]
    model.objects.bulk_create(
        [
            model(id=_derive("choice", krithi, name, key), krithi_id=krithi, field=name, dismissed=key)
            for krithi, name, key in choices
            if krithi in live
        ],
        batch_size=200,
    )
    if chosen:
        proposals.upgrade.save()  # undo tells the released actions by their coming before it
    _close_history(apps)
    # There are new blockers, and new fields to read.
    apps.get_model("imports", "ImportedKrithi").objects.filter(status="pending").update(quality_parts={})
    apps.get_model("imports", "Mention").objects.filter(row__status="pending").delete()
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


class _Proposals:
    """Writes proposals into their rows' layers, oldest first, and keeps in the history what they replace."""

    def __init__(self, apps: Any) -> None:
        self._get = apps.get_model
        self.open: Fields = set()
        self.dismissed: Fields = set()

    @cached_property
    def upgrade(self) -> Any:
        summary = "Kept proposed changes as what their lists and pages say, and edits as curators’ choices"
        return self._get("catalog", "Action").objects.create(verb="upgrade", summary=summary)

    def apply(self, ids: list[UUID]) -> None:
        rows = self._get("imports", "ImportedKrithi").objects.in_bulk(ids)
        lyrics = self._get("imports", "RowLyric").objects.in_bulk(ids)
        proposing = self._get("imports", "ManifestLine").objects.filter(row__in=ids, reason__endswith="is proposed.")
        batches, proposals = defaultdict(list), defaultdict(list)
        for line in proposing.select_related("batch").order_by("batch"):
            batches[line.row_id].append(line.batch)
        for proposal in self._get("imports", "Proposal").objects.filter(row__in=ids).order_by("created_at", "pk"):
            proposals[proposal.row_id].append(proposal)
        for id, row in rows.items():
            if any(proposal.status != "accepted" for proposal in proposals[id]):
                lyric = lyrics.get(id) or self._get("imports", "RowLyric")(id=id)
                self._apply_to(row, lyric, proposals[id], batches[id])

    def _apply_to(self, row: Any, lyric: Any, proposals: list[Any], batches: list[Any]) -> None:
        layers = {"listed": row.listed, "scraped": row.scraped}
        page = {column: getattr(lyric, column) for column in LYRIC_COLUMNS.values()}
        statuses: dict[str, str] = {}
        others: dict[int, tuple[Any, dict, str]] = {}
        for proposal in proposals:
            values, is_listed = proposal.values, proposal.origin == "manifest"
            batch = next((it for it in reversed(batches) if it.created_at <= proposal.created_at), None)
            if is_listed and batch and batch.song_list_id != row.song_list_id and proposal.status != "accepted":
                listed = others[batch.song_list_id][1] if batch.song_list_id in others else row.listed
                others[batch.song_list_id] = batch, listed | values["listed"], proposal.status
                continue
            layers = {
                "listed": layers["listed"] | values.get("listed", {}),
                "scraped": values.get("scraped", layers["scraped"]),
            }
            page = {column: values.get(name, page[column]) for name, column in LYRIC_COLUMNS.items()}
            statuses |= dict.fromkeys(_proposed_fields(values, row, lyric), proposal.status)
        for _, listed, status in others.values():
            names = [name for name in FIELDS if listed.get(name) != row.listed.get(name)]
            statuses |= {name: status for name in names if statuses.get(name) != "open"}
        for status, fields in (("open", self.open), ("dismissed", self.dismissed)):
            fields.update((row.krithi_id, name) for name, latest in statuses.items() if latest == status)
        self._write(lyric, page, "imports.rowlyric", "Lyric")
        if self._write(row, layers, "imports.importedkrithi", row.title):
            type(row).objects.filter(pk=row.pk).update(quality_parts={})
        for batch, listed, _ in others.values():
            self._add_listing(row, page, batch, listed)

    def _write(self, record: Any, values: dict[str, Any], model: str, label: str) -> bool:
        after = {name: value for name, value in values.items() if getattr(record, name) != value}
        if after:
            before, id = {name: getattr(record, name) for name in after}, record.pk
            self._get("catalog", "Change").objects.create(
                action=self.upgrade,
                part=id,
                subject=id,
                object_id=id,
                label=label,
                model=model,
                before=before,
                after=after,
                derived=True,
            )
            vars(record).update(after)
            record.save()
        return bool(after)

    def _add_listing(self, row: Any, page: dict[str, Any], batch: Any, listed: dict) -> None:
        """Another list's word becomes a listing of its own, in the same krithi."""
        shared = ("url", "page_key", "source_id", "scraped", "page", "scrape_error")
        listing = type(row).objects.create(
            id=uuid4(),
            song_list_id=batch.song_list_id,
            key=row.page_key,
            batch=batch,
            title=listed["title"],
            listed=listed,
            status="merged" if row.krithi_id else "pending",
            krithi_id=row.krithi_id,
            **{name: getattr(row, name) for name in shared},
        )
        if row.krithi_id:
            self._get("imports", "Decision").objects.create(row=listing, action=self.upgrade, verdict="merged")
            sources = self._get("catalog", "Provenance").objects
            position = max(sources.filter(krithi=row.krithi_id).values_list("position", flat=True), default=0) + 1
            sources.create(id=listing.pk, krithi_id=row.krithi_id, position=position, url=row.url)
        if any(page.values()):
            self._get("imports", "RowLyric").objects.create(id=listing.pk, **page)
        lines = self._get("imports", "ManifestLine").objects.filter(row=row, batch__song_list=batch.song_list_id)
        lines.update(row=listing)


def _proposed_fields(values: dict[str, Any], row: Any, lyric: Any) -> Iterator[str]:
    yield from (name for name in values.get("listed", {}) if name in FIELDS)
    for name, text in values.get("scraped", {}).items():
        if name in (*FIELDS, "raga") and text != row.scraped.get(name):
            yield "ragas" if name == "raga" else name
    yield from (
        f"lyrics.{script}" for script, it in values.get("lyrics", {}).items() if it != lyric.scraped.get(script)
    )


def _corrected_rows(apps: Any) -> Iterator[tuple[UUID, str]]:
    rows = apps.get_model("imports", "ImportedKrithi").objects.exclude(krithi=None)
    for krithi, edits in rows.exclude(edits={}).values_list("krithi", "edits").iterator():
        yield from ((krithi, name) for name in edits if name in FIELDS)
    for ids in _chunks(
        list(apps.get_model("imports", "RowLyric").objects.exclude(edited={}).values_list("pk", flat=True))
    ):
        krithis = dict(rows.filter(pk__in=ids).values_list("pk", "krithi"))
        for id, edited in (
            apps.get_model("imports", "RowLyric").objects.filter(pk__in=krithis).values_list("pk", "edited")
        ):
            yield from ((krithis[id], f"lyrics.{script}") for script in edited)


def _edited_krithis(apps: Any) -> Iterator[tuple[UUID, str]]:
    """In a merge, a curator chose only where one value replaced another. A merged krithi's choices are its heir's too."""
    krithis = apps.get_model("catalog", "Krithi")._base_manager
    heirs = dict(krithis.exclude(merged_into=None).values_list("pk", "merged_into"))
    changes = apps.get_model("catalog", "Change").objects.filter(undone=False, action__verb__in=["edit", "merge"])
    for id, model, label, before, verb in changes.values_list(
        "subject", "model", "label", "before", "action__verb"
    ).iterator():
        names: list[str] = []
        if model == "catalog.krithi" and before:
            names = [name.removesuffix("_id") for name, value in before.items() if value or verb == "edit"]
            names = [name for name in names if name in FIELDS]
        elif model in ("catalog.krithiraga", "catalog.lyric") and (before or verb == "edit"):
            names = [f"lyrics.{label}" if model == "catalog.lyric" else "ragas"]
        yield from ((krithi, name) for name in names for krithi in (id, heirs.get(id, id)))


def _close_history(apps: Any) -> None:
    """Changes to proposals, and to what listings are now derived from, stay in the history, and undo passes over them."""
    changes = apps.get_model("catalog", "Change").objects
    changes.filter(model="imports.proposal").update(derived=True)
    changes.filter(model="catalog.provenance", action__verb__in=["accept", "backfill"]).update(derived=True)
    apps.get_model("catalog", "Action").objects.filter(verb="dismiss").update(reversible=False)
    jobs = apps.get_model("catalog", "Job").objects.filter(status="running", handler__contains=".proposals.")
    apps.get_model("catalog", "JobItem").objects.filter(job__in=jobs).delete()
    jobs.update(status="failed", error="Proposed changes are now disagreements. Settle the rest there.")


def _derive(*parts: object) -> UUID:
    return uuid5(NAMESPACE, "\x1f".join(map(str, parts)))


def _chunks(items: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, 250)):
        yield chunk


class Migration(migrations.Migration):
    dependencies = [("catalog", "0004_work"), ("imports", "0005_fetching")]

    operations = [
        migrations.RunPython(upgrade),
        migrations.DeleteModel("Proposal"),
        migrations.AlterField(
            "importedkrithi",
            "krithi",
            models.ForeignKey("catalog.krithi", models.DO_NOTHING, null=True, blank=True, related_name="+"),
        ),
    ]

from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from catalog import commands
from catalog.errors import Refusal
from catalog.models import Job
from imports.manifest import limits, summary, versions
from imports.manifest.lines import Listed
from imports.manifest.preview import preview, refused_lines
from imports.manifest.reading import Manifest, read_manifest
from imports.models import Batch, Worker
from imports.stages import intake
from imports.stages.pipeline import workers
from imports.work.waiting import progress_bar, retrying, wait_for


class Command(commands.Command):
    help = "Stages manifests (CSV, TSV or xlsx) and runs every stage. Run again, it finishes what was left."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
        parser.add_argument("--no-fetch", action="store_true", help="leave the pages for later")
        parser.add_argument("--limit", metavar="N", type=_row_count, help="only the first N good rows of each file")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and store nothing")
        parser.add_argument("--composer", metavar="NAME", default="", help="for rows that name no composer")
        parser.add_argument("--auto-approve", action="store_true", help="approve every row that has no blocker")
        parser.add_argument("--anew", action="store_true", help="treat a file imported before as a later manifest")

    def handle(self, *, files: list[Path], dry_run: bool, no_fetch: bool, auto_approve: bool, **given: Any) -> None:
        options = {name: given[name] for name in ("composer", "limit", "anew")}
        manifests = _distinct(files)
        if dry_run:
            return self._preview(manifests, options)
        options |= {"user": None, "fetch": not no_fetch, "auto_approve": auto_approve}
        effects_before = dict(
            Batch.objects.filter(digest__in=[m.digest for _, m in manifests]).values_list("pk", "effects")
        )
        ids = [intake.admit(manifest, name=name, **options).pk for name, manifest in manifests]
        del manifests
        _see_through(ids)
        for batch in Batch.objects.filter(pk__in=ids).order_by("pk"):
            self.say(f"Batch {batch.pk}: {batch}")
            for sentence in summary.describe_batch(batch, effects_before.get(batch.pk, {})):
                self.say(f"  {sentence}")
        return None

    def _preview(self, manifests: list[tuple[str, Manifest]], options: dict[str, Any]) -> None:
        supposed: dict[str, Listed] | None = {} if len(manifests) > 1 else None
        for name, manifest in manifests:
            found = preview(manifest, supposed=supposed, **options)
            self.say(f"{versions.batch_name(name)} (dry run: nothing is stored)")
            for sentence in summary.describe_preview(found):
                self.say(f"  {sentence}")
            for line in refused_lines(manifest):
                self.say(f"  {summary.describe_refusal(line)}")


def _row_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def _distinct(files: list[Path]) -> list[tuple[str, Manifest]]:
    """Each list once, though it be given both as CSV and as xlsx."""
    found: dict[str, tuple[str, Manifest]] = {}
    for path in files:
        manifest = _read(path)
        found.setdefault(manifest.digest, (path.name, manifest))
    return list(found.values())


def _read(path: Path) -> Manifest:
    try:
        with path.open("rb") as file:
            return read_manifest(file.read(limits.MOST_BYTES + 1))
    except (Refusal, OSError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise Refusal(f"{path}: {cause} Nothing was imported.") from error


def _see_through(ids: list[int]) -> None:
    def lines_read() -> int:
        return sum(Batch.objects.filter(pk__in=ids).values_list("lines_read", flat=True))

    if (
        Batch.objects.filter(status="running").exists()
        or Job.objects.filter(status="running", batches__in=ids).exists()
    ):
        with workers(standby=True) as supervisor:
            # A worker takes a second to start, which is enough to stage most files here. Two would only take turns.
            staging_workers = Worker.objects.filter(lane="jobs", pid__isnull=False)
            with progress_bar(desc="Reading the file") as bar:
                while retrying(lambda: not staging_workers.all().exists() and intake.stage_next_chunk()):
                    bar.update(retrying(lines_read) - bar.n)
            wait_for(ids, supervisor)

from argparse import ArgumentParser
from typing import Any

from catalog import commands, editing
from catalog.history.outcomes import outcome_lines
from catalog.models import Krithi
from imports.review.batches import find_batch
from imports.work.waiting import finish_interrupted_jobs, run_with_progress


class Command(commands.Command):
    help = "Publishes every draft krithi. Those that are in review or archived stay as they are."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--batch", type=int, metavar="ID", help="only the krithis that this batch lists")

    def handle(self, *, batch: int | None, **_: Any) -> None:
        drafts = Krithi.objects.filter(state=Krithi.State.DRAFT)
        if batch is not None:
            drafts = drafts.filter(pk__in=find_batch(batch).rows.values("krithi"))
        finish_interrupted_jobs()
        if not drafts.exists():
            self.say("There is no draft to publish.")
            return
        job = editing.set_state(krithis=drafts, state=Krithi.State.PUBLISHED, user=None)
        self.say(outcome_lines(run_with_progress(job).outcomes))

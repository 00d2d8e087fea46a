"""Everything that workers do, in the order that a row meets it."""

from django.db.models import Q

from catalog.models import Job
from imports.models import Batch, PostImport, Stage
from imports.work.steps import Step
from imports.work.supervisor import Supervisor

LONG_LIST = Q(line_count__gt=3000)

PIPELINE = [
    Step("jobs", "imports.stages.intake.work", Batch, Stage.INTAKE),
    Step("fetch", "imports.stages.fetch.lane.work", Batch, Stage.SCRAPE, delay="imports.review.progress.delay_of"),
    Step("check", "imports.stages.checking.resolve", Batch, Stage.RESOLVE),
    Step("check", "imports.stages.checking.find_duplicates", Batch, Stage.DUPLICATES),
    # A long list's first rows are compared in another process, while its later ones are being resolved.
    Step("early", "imports.stages.checking.find_duplicates_early", Batch, Stage.RESOLVE, only=LONG_LIST),
    # Beside the stages: long actions such as a bulk approve, and listing all of a site's posts.
    Step("jobs", "imports.work.jobs.work", Job),
    Step("fetch", "imports.stages.fetch.lane.work", PostImport),
]


def workers(*, standby: bool = False) -> Supervisor:
    """They run for the length of a `with` block. On `standby` they start only if no others live."""
    return Supervisor(PIPELINE, standby=standby)

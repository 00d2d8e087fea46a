"""What workers need to know of a pipeline."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet, Value
from django.utils.module_loading import import_string

from catalog.models import Work


class Step(NamedTuple):
    lane: str  # the steps of a lane share one worker in each cluster
    function: str  # a dotted path, so that only its worker loads it
    model: type[Work]  # there is work while one of these is running,
    stage: str = ""  # at this stage
    only: Q = Q()  # and is of this kind
    delay: str = ""  # the dotted path of a function that says why a batch at the stage stands still

    def run(self, worker: UUID) -> bool:
        """Does one short round of work, and says whether there was any."""
        return import_string(self.function)(worker)

    def records(self) -> QuerySet[Any]:
        at_stage = Q(stage=self.stage) if self.stage else Q()
        return self.model._default_manager.filter(at_stage, self.only, status=Work.Status.RUNNING).order_by()


def lanes_with_work(steps: Iterable[Step]) -> set[str]:
    first, *others = (step.records().values_list(Value(step.lane), flat=True) for step in steps)
    return set(first.union(*others))

"""How often a list agrees with the others."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Sum

from catalog.models import Provenance


class Agreement(NamedTuple):
    """Of a list's values for which another list gives one too, how many another list confirms."""

    agreed: int = 0
    compared: int = 0


def agreement(names: Collection[str]) -> dict[str, Agreement]:
    listings = Provenance.objects.filter(list_name__in=names, compared__gt=0).order_by()
    sums = listings.values_list("list_name").annotate(Sum("agreed"), Sum("compared"))
    return dict.fromkeys(names, Agreement()) | {name: Agreement(agreed, compared) for name, agreed, compared in sums}

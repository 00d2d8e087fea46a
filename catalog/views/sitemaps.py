from typing import Any

from django.contrib.sitemaps import Sitemap
from django.urls import reverse

from catalog.publishing import FACETS, in_title_order, published
from catalog.publishing.sets import published_sets


class Krithis(Sitemap):
    limit = 2000

    def items(self) -> Any:
        return in_title_order(published()).values_list("pk", flat=True)

    def location(self, id: Any) -> str:
        return reverse("reader:krithi", args=[id])


class Browsing(Sitemap):
    def items(self) -> list[str]:
        values = [reverse(f"reader:{name}", args=[value]) for name, it in FACETS.items() for value in it.counts()]
        sets = [reverse("reader:set", args=[it.id]) for it in published_sets()]
        return [reverse("reader:home"), *sorted(values), *sets]

    def location(self, address: Any) -> str:
        return address


SITEMAPS: dict[str, Any] = {"krithis": Krithis, "browsing": Browsing}

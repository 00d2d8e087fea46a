from collections.abc import Mapping
from typing import Any

from imports.stages.fetch import services
from imports.stages.fetch.commands import ScrapingCommand


class Command(ScrapingCommand):
    help = "Asks the sites whether pages have changed, and shows what did. Curators' edits are kept."
    verb = "refresh"

    def eligible(self, rows: services.Rows, options: Mapping[str, Any]) -> services.Rows:
        return services.fetchable(rows)

    def send(self, rows: services.Rows) -> services.Queued:
        return services.refresh(rows=rows, user=None)

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from imports.manifest.staging import WORTH_FETCHING
from imports.stages.fetch import services
from imports.stages.fetch.commands import ScrapingCommand


class Command(ScrapingCommand):
    help = "Fetches the lyrics that rows and krithis lack. Run again, it carries on with what is left."
    verb = "fetch"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--all", action="store_true", help="also try dead links, and pages that held no krithi")

    def eligible(self, rows: services.Rows, options: Mapping[str, Any]) -> services.Rows:
        return services.without_lyric(rows if options["all"] else rows.filter(page__in=WORTH_FETCHING))

    def send(self, rows: services.Rows) -> services.Queued:
        return services.fetch_missing(rows=rows, user=None)

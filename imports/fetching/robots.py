"""What each origin allows, and whether it has moved to https. The database keeps both for a day."""

from collections.abc import Callable, Collection, Iterable
from datetime import timedelta
from functools import cached_property
from http import HTTPStatus
from uuid import UUID

from django.db.models.functions import Now
from protego import Protego

from imports.fetching.addresses import origin_of, with_https
from imports.fetching.client import AGENT, Reply, Request
from imports.fetching.redirects import TooManyRedirects, follow
from imports.models import Origin, Source

MOST_BYTES = 500 * 1024  # the least that RFC 9309 lets a reader stop at
KEPT_FOR = timedelta(hours=23)  # with a worker's time in memory, under the RFC's day


class Rules:
    def __init__(self, text: str, *, moved_to_https: bool = False, is_saved: bool = False) -> None:
        self.text, self.moved_to_https, self.is_saved = text, moved_to_https, is_saved

    @cached_property
    def robots(self) -> Protego:
        return Protego.parse(self.text)

    def allow(self, url: str) -> bool:
        return self.robots.can_fetch(url, AGENT)


def fetch_rules(origin: str, send: Callable[[Request], Reply]) -> dict[str, Rules]:
    """By origin: a redirect to another's robots.txt tells that one's too. A missing file restricts nothing."""
    url = f"{origin}/robots.txt"
    try:
        reply = follow(Request(url, most_bytes=MOST_BYTES), send)
    except TooManyRedirects:
        return {origin: Rules("")}
    content = reply.content[:MOST_BYTES].rpartition(b"\n")[0] if reply.too_large else reply.content
    text = content.decode("utf-8-sig", "replace").replace("\0", "") if reply.status == HTTPStatus.OK else ""
    also = {origin_of(reply.url): Rules(text)} if reply.url == f"{origin_of(reply.url)}/robots.txt" else {}
    return also | {origin: Rules(text, moved_to_https=url != reply.url == with_https(url))}


def load_rules(host: str) -> dict[str, Rules]:
    stored = Origin.objects.filter(pk__in=_origins([host]), asked_at__gt=Now() - KEPT_FOR)
    return {it.address: Rules(it.robots, moved_to_https=it.moved_to_https, is_saved=True) for it in stored}


def save_rules(known: dict[str, Rules]) -> None:
    if not (unsaved := {origin: rules for origin, rules in known.copy().items() if not rules.is_saved}):
        return
    for rules in unsaved.values():
        rules.is_saved = True
    Origin.objects.filter(asked_at__lt=Now() - KEPT_FOR).delete()
    Origin.objects.bulk_create(
        [
            Origin(address=at, robots=it.text, moved_to_https=it.moved_to_https, asked_at=Now())
            for at, it in unsaved.items()
        ],
        update_conflicts=True,
        unique_fields=["address"],
        update_fields=["robots", "moved_to_https"],
    )


def forget(source_ids: Collection[UUID]) -> None:
    """Has these sites asked for their robots.txt again."""
    hosts = Source.objects.filter(pk__in=source_ids).values_list("host", flat=True)
    Origin.objects.filter(pk__in=_origins(hosts)).delete()


def _origins(hosts: Iterable[str]) -> list[str]:
    return [f"{scheme}://{www}{host}" for host in hosts for scheme in ("http", "https") for www in ("", "www.")]

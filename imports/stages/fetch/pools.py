"""A few threads for each site. They only make requests: parsing and the database are left to the lane's own thread."""

import logging
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any
from uuid import UUID

from catalog.errors import describe_unexpected
from imports.fetching import robots
from imports.fetching.client import Client
from imports.fetching.failures import Failure, Stopped
from imports.fetching.pacing import Pacer
from imports.fetching.web import Web
from imports.models import Source

AT_ONCE = 4  # requests in flight to one site

logger = logging.getLogger(__name__)


class SitePool:
    """It lasts while its site has work, and so does what it has learnt of the site."""

    def __init__(self, source: Source, client: Client, pacer: Pacer) -> None:
        self.source = source
        self.web = Web(source.host, client, pacer, robots.load_rules(source.host))
        self.calls: dict[Hashable, tuple[Future[Any], Callable[[Any], None]]] = {}
        self.feed_batch: int | None = None  # the one for which the feed is being read
        self.feed_is_whole: bool | None = None
        self.unreadable_batches: set[int] = set()
        self.reported: set[tuple[int, str]] = set()
        self._threads = ThreadPoolExecutor(AT_ONCE)

    @property
    def pages(self) -> list[UUID]:
        """A call is named by its page's key, by its import's number, or as the feed's."""
        return [name for name in self.calls if isinstance(name, UUID)]

    @property
    def post_imports(self) -> set[int]:
        return {name for name in self.calls if isinstance(name, int)}

    def start(self, name: Hashable, call: Callable[[], Any], then: Callable[[Any], None]) -> None:
        """`collect` will give `then` what `call` returned, or its `Failure`."""
        self.calls[name] = self._threads.submit(call), then

    def collect(self) -> None:
        for name, (future, then) in list(self.calls.items()):
            if future.done():
                del self.calls[name]
                then(_answer(future))

    def close(self) -> None:
        self.web.stop.set()
        self._threads.shutdown(wait=False, cancel_futures=True)


def _answer(future: Future[Any]) -> Any:
    try:
        return future.result()
    except Failure as failure:
        return failure
    except Stopped:
        return Failure("The worker was kept waiting for too long.")
    except Exception as error:
        logger.exception("A request failed unexpectedly")
        return Failure(describe_unexpected(error))

"""One reader a site. Each module here has `HOST`, a pattern for its host names, and `read(html) -> Post`."""

import pkgutil
import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import ModuleType

from ..post import Post


def reader_for(host: str) -> Callable[[str], Post] | None:
    return getattr(_site(host), "read", None)


def composer_of(host: str) -> str:
    """The one composer to whom a site is devoted, if its module names a `COMPOSER`."""
    return getattr(_site(host), "COMPOSER", "")


def _site(host: str) -> ModuleType | None:
    return next((site for site in _sites() if re.fullmatch(site.HOST, host.removeprefix("www."))), None)


@cache
def _sites() -> list[ModuleType]:
    return [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]

import pytest
from django.core.cache import cache


@pytest.fixture(autouse=True)
def public(db, settings):
    settings.GRANTHA_PUBLIC = True
    cache.clear()

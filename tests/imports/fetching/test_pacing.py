import threading
import time

import pytest

from imports.fetching import pacing
from imports.fetching.failures import Stopped
from imports.fetching.pauses import StoredPacer
from imports.stages.fetch import lane
from imports.work import leases, queue
from tests.support.fetching import fresh, queue_posts
from tests.support.rows import make_worker, run_pipeline
from tests.support.site import BLOG


def test_a_replaced_worker_fetches_no_more_and_the_next_keeps_the_limit(db, site, settings, monkeypatch):
    settings.GRANTHA_HOST_RATE = 600
    monkeypatch.setattr(pacing, "HANDOVER_SECONDS", 1)
    rows, first = queue_posts(site.add_posts(11)), make_worker()
    began = time.monotonic()
    while len(site.log) < 3:
        assert lane.work(first)
    leases.release(first, crashed=True)
    with pytest.raises(queue.LeaseLost):
        lane.work(first)
    run_pipeline("fetch")
    assert {row.page for row in fresh(rows)} == {"read"}
    assert all(request.at - began >= number / 10 for number, request in enumerate(site.log))


def test_a_long_interval_outlasts_the_worker(db):
    pacer = StoredPacer()
    pacer.rates = {BLOG: 1}
    with pacer.sending():
        pacer.wait(BLOG, threading.Event())
    pacer.save()
    assert 55 < StoredPacer().hosts[BLOG].next_at - time.monotonic() < 61


def test_a_worker_that_has_not_checked_its_lease_sends_nothing(site, monkeypatch):
    monkeypatch.setattr(pacing, "ABANDONED_SECONDS", 0.1)
    with pytest.raises(Stopped):
        pacing.Pacer({}).wait(BLOG, threading.Event())

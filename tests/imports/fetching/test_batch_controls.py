"""A batch's page and buttons, against a site."""

import pytest

from imports.review.batches import retry_failed
from imports.stages.fetch import lane
from tests.support.fetching import fetch, fresh, queue_posts
from tests.support.rows import make_worker, run_pipeline
from tests.support.site import BLOG, busy
from tests.support.tab import Tab

pytestmark = pytest.mark.usefixtures("sound")


def test_a_retry_asks_whether_robots_txt_still_forbids_the_page(site):
    site.robots = "User-agent: *\nDisallow: /\n"
    (row,) = fetch(site.add_posts(1))
    site.robots = ""
    assert retry_failed(batch_id=row.batch_id) == 1
    run_pipeline("fetch")
    assert (len(site.asked("robots.txt")), fresh([row])[0].page) == (2, "read")


def test_a_batch_says_which_site_it_waits_for(site):
    (post,) = site.add_posts(1)
    site.misbehave(post.url, busy(300))
    (row,), worker = queue_posts([post]), make_worker()
    while lane.work(worker):
        pass
    tab, notice = Tab(), f"{BLOG} asked Grantha to wait until"
    assert notice in tab.open("imports_batch_change", row.batch_id).text
    assert notice in tab.open("index").text

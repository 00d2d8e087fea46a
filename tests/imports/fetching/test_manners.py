import time
from datetime import timedelta
from email.utils import formatdate

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from imports.fetching import pacing, retry_after, web
from imports.fetching.client import Reply
from imports.fetching.pauses import pauses_of
from imports.models import BatchEvent, Origin, Source, Task
from imports.review import batches
from imports.stages.fetch import lane
from imports.work import leases
from tests.support.fetching import fetch, fresh, queue_posts, task_of
from tests.support.rows import make_worker, run_pipeline
from tests.support.site import BLOG, BROKEN, HANG_UP, Answer, busy, redirect

pytestmark = pytest.mark.usefixtures("sound")
OTHER = "songs.example"


def span(requests):
    return requests[-1].at - requests[0].at


def test_requests_are_honest_and_carry_no_secret(site, settings, monkeypatch, tmp_path):
    settings.GRANTHA_CONTACT = "curator@example.org"
    (tmp_path / "netrc").write_text("default login me password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    first, second = site.add_posts(2)
    moved = {"Location": second.url.replace("//", "//me:secret@"), "Set-Cookie": "seen=1"}
    site.misbehave(first.url, Answer(302, "", moved))
    fetch([first])
    assert [request.url for request in site.log] == [f"http://{BLOG}/robots.txt", first.url, second.url]
    assert len({request.connection for request in site.log}) == 1
    for request in site.log:
        assert request.headers["User-Agent"].startswith("Grantha/")
        assert "curator@example.org" in request.headers["User-Agent"]
        assert "gzip" in request.headers["Accept-Encoding"]
        assert not {"Cookie", "Authorization"} & request.headers.keys()


def test_robots_rules_hold_for_every_hop(site):
    site.robots = "User-agent: *\nDisallow: /\n\nUser-agent: grantha\nDisallow: /*-0.html$\n"
    barred, allowed, leads_there = site.add_posts(3)
    site.always(leads_there.url, redirect(barred.url.replace(BLOG, OTHER)))
    rows = fetch([barred, allowed, leads_there])
    assert [task_of(row).status for row in rows] == ["blocked", "finished", "blocked"]
    assert "robots.txt" in rows[0].scrape_error
    assert not site.asked("song-0")


@pytest.mark.parametrize("answer", [Answer(404), Answer(403), redirect("/robots.txt")])
def test_an_unavailable_robots_file_forbids_nothing(site, answer):
    site.robots = "User-agent: *\nDisallow: /\n"
    site.always(f"{BLOG}/robots.txt", answer)
    assert fetch(site.add_posts(1))[0].page == "read"


def test_robots_and_https_are_remembered_for_a_day(site):
    site.https_only.add(BLOG)
    fetch(site.add_posts(2))
    fetch(site.add_posts(2))
    assert (len(site.asked("http://")), len(site.asked("robots.txt")), len(site.log)) == (1, 2, 6)
    Origin.objects.update(asked_at=timezone.now() - timedelta(days=1))
    fetch(site.add_posts(1))
    assert len(site.asked("robots.txt")) == 4


def test_https_is_learnt_from_a_page_and_unlearnt_too(site):
    posts = site.add_posts(3)
    site.misbehave(posts[0].url, redirect(posts[0].url.replace("http:", "https:")))
    site.misbehave(posts[1].url, redirect(posts[1].url))
    for post in posts:
        fetch([post])
    schemes = [request.url.partition(":")[0] for request in site.asked("song-")]
    assert schemes == ["http", "https", "https", "http", "http"]


@pytest.mark.parametrize("answer", [BROKEN, HANG_UP])
def test_a_site_that_is_down_fails_quickly_and_alone(site, answer):
    site.always("down.example", answer)
    *rows, other = fetch(site.add_posts(60, "down.example") + site.add_posts(1))
    [error] = {row.scrape_error for row in rows}
    assert error.startswith("The site seems to be down.")
    assert (len(site.asked("down.example")), other.page) == (3, "read")
    assert BatchEvent.objects.get(is_problem=True).message == f"down.example: {error}"


def test_a_site_that_goes_down_later_is_found_out(site):
    fetch(site.add_posts(1, OTHER))
    site.always(OTHER, HANG_UP)
    rows = fetch(site.add_posts(100, OTHER))
    assert all("seems to be down" in row.scrape_error for row in rows)
    assert len(site.log) < 80


def test_a_run_of_broken_pages_is_not_a_broken_site(site):
    posts = site.add_posts(11)
    for post in posts[:7]:
        site.always(post.url, BROKEN)
    assert [row.page for row in fetch(posts)] == ["unreachable"] * 7 + ["read"] * 4


def test_a_link_to_a_dead_site_does_not_condemn_its_own(site):
    posts = site.add_posts(3)
    site.always("down.example", HANG_UP)
    site.always(posts[0].url, redirect("http://down.example/song"))
    assert [row.page for row in fetch(posts)] == ["unreachable", "read", "read"]


def test_a_slow_site_holds_up_no_other(site):
    site.misbehave(f"{OTHER}/robots.txt", Answer(delay=0.8))
    fetch(site.add_posts(8, OTHER) + site.add_posts(3))
    assert site.asked(BLOG)[-1].at < site.asked(f"{OTHER}/2020")[0].at


def test_a_pause_holds_for_all_workers_and_costs_no_attempt(site, settings):
    settings.GRANTHA_HOST_RATE = 300
    [post] = site.add_posts(1)
    site.misbehave(post.url, busy(1, 503))
    [row], first = queue_posts([post]), make_worker()
    while not pauses_of(row.batch):
        lane.work(first)
    leases.release(first, crashed=False)
    run_pipeline("fetch")
    assert span(site.asked(post.url)) >= 0.99
    assert (task_of(row).status, task_of(row).attempts, task_of(row).failures) == ("finished", 1, [])


def test_a_long_pause_frees_the_worker_for_other_sites(site):
    site.always(OTHER, busy(120))
    paused, other = fetch(site.add_posts(1, OTHER) + site.add_posts(1))
    assert (task_of(paused).status, other.page, len(site.asked(OTHER))) == ("pending", "read", 1)
    [(host, until)] = pauses_of(paused.batch).items()
    assert (host, round((until - timezone.now()).total_seconds() / 60)) == (OTHER, 2)


def test_a_refusal_on_another_host_pauses_the_blog_and_its_link_is_asked_again(site, settings):
    settings.GRANTHA_HOST_RATE = 300
    site.always("sorry.example/index", busy(1))
    first, *_ = posts = site.add_posts(5)
    site.misbehave(first.url, redirect("http://sorry.example/index?continue=1", 302))
    rows = fetch(posts)
    [refusal] = site.asked("sorry.example/index")
    assert not [request for request in site.asked(BLOG) if 0.2 < request.at - refusal.at < 0.95]
    assert ({(row.page, task_of(row).attempts) for row in rows}, len(site.asked(first.url))) == ({("read", 1)}, 2)


def test_a_redirect_to_googles_captcha_is_a_refusal_and_is_not_followed(site, monkeypatch):
    monkeypatch.setattr(retry_after, "CAPTCHA_SECONDS", 0.2)
    [post] = site.add_posts(1)
    site.misbehave(post.url, *[redirect(f"https://www.google.com/sorry/index?continue={post.url}", 302)] * 3)
    [row] = fetch([post])
    assert (row.page, task_of(row).attempts, site.asked("google")) == ("read", 1, [])
    assert span(site.asked(post.url)) >= 0.2 + 0.2 + 0.4


def test_one_link_to_a_host_that_always_refuses_fails_alone(site, monkeypatch):
    for module in (retry_after, web):
        monkeypatch.setattr(module, "SHORTEST_SECONDS", 0.02)
    site.always("sorry.example/index", busy(0))
    first, *_ = posts = site.add_posts(3)
    site.always(first.url, redirect("http://sorry.example/index", 302))
    assert [row.scrape_error for row in fetch(posts)] == [web.REFUSED_ELSEWHERE, "", ""]


def test_a_pause_past_the_bound_fails_the_rows_and_is_still_kept(site):
    site.always(OTHER, busy(3600))
    rows = fetch(site.add_posts(3, OTHER)) + fetch(site.add_posts(3, OTHER))
    assert {row.scrape_error for row in rows} == {pacing.WAITED_TOO_LONG}
    assert len(site.log) == 1


def test_short_pauses_add_up_to_the_bound(site, monkeypatch):
    monkeypatch.setattr(retry_after, "SHORTEST_SECONDS", 0.05)
    monkeypatch.setattr(pacing, "MOST_WAIT_SECONDS", 0.4)
    [post] = site.add_posts(1)
    site.always(post.url, busy(0))
    assert fetch([post])[0].scrape_error == pacing.WAITED_TOO_LONG
    assert 2 < len(site.asked(post.url)) < 8


@pytest.mark.parametrize(
    ("status", "header", "seconds"),
    [(429, "7", 7), (503, " 7 ", 7), (429, "0", 1), (429, "soon", 30), (429, "-3", 30), (503, "", 0), (500, "7", 0)],
)
def test_retry_after(status, header, seconds):
    assert retry_after.pause_asked(Reply("", status, {"Retry-After": header}, b"")) == seconds


def test_retry_after_as_a_date():
    reply = Reply("", 429, {"Retry-After": formatdate(time.time() + 100, usegmt=True)}, b"")
    assert 95 < retry_after.pause_asked(reply) <= 100


def test_every_request_counts_and_the_longest_queue_is_favoured(site, settings):
    settings.GRANTHA_HOST_RATE, settings.GRANTHA_GLOBAL_RATE = 600, 1200
    long, short = site.add_posts(11), site.add_posts(3, OTHER) + site.add_posts(3, "third.example")
    site.misbehave(long[0].url, redirect(long[0].url + "?moved"))
    began = time.monotonic()
    fetch(short + long)
    for requests, interval in ((site.log, 1 / 20), (site.asked(BLOG), 1 / 10)):
        assert all(request.at - began >= number * interval for number, request in enumerate(requests))
    assert sum(BLOG in request.url for request in site.log[4:14]) >= 4


def test_a_source_has_its_own_limit(site):
    Source.objects.filter(host=BLOG).update(requests_a_minute=300)
    began = time.monotonic()
    fetch(site.add_posts(3))
    assert site.log[-1].at - began >= 0.6


@pytest.fixture
def long_rounds(monkeypatch):
    """A lane whose rounds would last ten seconds from the start."""
    monkeypatch.setattr(lane, "SHORTEST_ROUND", 10)
    monkeypatch.setattr(lane, "WATCH_SECONDS", 0.05)
    return make_worker()


@pytest.mark.parametrize(("stop", "status"), [(batches.pause, "pending"), (batches.cancel, "cancelled")])
@pytest.mark.parametrize("count", [5, 20], ids=["pages", "feed"])
def test_no_request_is_sent_long_after_a_batch_is_stopped(site, settings, long_rounds, stop, status, count):
    settings.GRANTHA_HOST_RATE, site.feed = 20, "full"
    rows = queue_posts(site.add_posts(count))
    lane.work(long_rounds)
    stop(batch_id=rows[0].batch_id)
    while lane.work(long_rounds):
        pass
    assert site.log == site.asked("robots.txt")
    assert set(Task.objects.values_list("status", "attempts")) == {(status, 0)}


def test_a_new_batch_does_not_wait_for_the_round_to_end(site, settings, long_rounds):
    settings.GRANTHA_HOST_RATE = 20
    queue_posts(site.add_posts(5))
    lane.work(long_rounds)
    [row] = queue_posts(site.add_posts(1, OTHER))
    lane.work(long_rounds)
    assert (task_of(row).status, site.asked("song-")) == ("running", [])


def test_a_task_that_must_run_alone_does(site):
    rows, worker = queue_posts(site.add_posts(5)), make_worker()
    Task.objects.filter(row__in=rows[1:3]).update(chunk_limit=1)
    together = []
    while lane.work(worker):
        together.append(list(Task.objects.filter(status="running").values_list("chunk_limit", flat=True)))
    assert [held for held in together if any(held)] == [[1], [1]]
    assert {row.page for row in fresh(rows)} == {"read"}


def test_a_page_costs_few_statements(site):
    queue_posts(site.add_posts(100, OTHER))
    with CaptureQueriesContext(connection) as statements:
        run_pipeline("fetch")
    assert len(site.asked("song-")) == 100
    assert len(statements) < 400

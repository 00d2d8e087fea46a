import gzip

import pytest

from imports.fetching import client, pages
from imports.models import BatchEvent, ImportedKrithi, RowLyric, StoredPage, Task
from imports.parsing import PDF
from imports.stages.fetch import results
from tests.support.fetching import fetch, fresh, pallavi_of, queue_posts, task_of
from tests.support.rows import run_pipeline
from tests.support.site import BLOG, BROKEN, CUT, GONE, HANG_UP, Answer, redirect

pytestmark = pytest.mark.usefixtures("sound")


def test_a_page_is_stored_read_and_sent_on(site):
    [post] = site.add_posts(1)
    [row] = fetch([post], "fetch", "check")
    assert (row.page, row.scrape_error, row.scraped["raga"], row.awaiting) == ("read", "", post.raga, "")
    assert row.pallavi == post.pallavi
    assert pages.read_post(StoredPage.objects.get(pk=row.pk)).title == post.title


def test_each_failure_costs_only_its_own_row(site):
    cases = [
        (GONE, "gone", 1, "The link is dead (HTTP 404 Not Found)."),
        (Answer(410), "gone", 1, "The link is dead (HTTP 410 Gone)."),
        (Answer(403), "unreachable", 1, "The site did not give the page (HTTP 403 Forbidden)."),
        (Answer(304), "unreachable", 1, "The site did not give the page (HTTP 304 Not Modified)."),
        (Answer(206), "unreachable", 1, "The site did not give the page (HTTP 206 Partial Content)."),
        (BROKEN, "unreachable", 3, "The site had an error (HTTP 500 Internal Server Error)."),
        (Answer(503), "unreachable", 3, "The site had an error (HTTP 503 Service Unavailable)."),
        (CUT, "unreachable", 3, "The site's answer was cut short or damaged."),
        (HANG_UP, "unreachable", 3, "No connection could be made through the proxy."),
        (redirect("?again"), "unreachable", 1, "The link redirects more than 5 times."),
        (redirect("http://[bad"), "unreachable", 1, "The link redirects to an address that is not valid."),
        (
            Answer(headers={"Content-Type": "image/png"}),
            *("no_krithi", 1, "The link leads to a file that is not a web page."),
        ),
        (Answer(headers={"Content-Type": "application/pdf"}), "no_krithi", 1, PDF),
        (Answer(body="%PDF-1.7"), "no_krithi", 1, PDF),
        (
            Answer(body=gzip.compress(b"<p>a page</p>" * 99)[:-12], headers={"Content-Encoding": "gzip"}),
            *("unreachable", 3, "The site's answer was cut short or damaged."),
        ),
        (
            Answer(body=gzip.compress(b" " * 20_000_000, 1), headers={"Content-Encoding": "gzip"}),
            *("unreachable", 1, "The page is too large to fetch: over 5 MB."),
        ),
    ]
    *posts, good = site.add_posts(len(cases) + 1, "songs.example")
    for post, (answer, *_) in zip(posts, cases, strict=True):
        site.always(post.url, answer)
    *rows, read = fetch([*posts, good])
    assert [(row.page, task_of(row).attempts, row.scrape_error) for row in rows] == [case[1:] for case in cases]
    assert {task_of(row).status for row in rows} == {"failed"}
    assert set(StoredPage.objects.values_list("pk", flat=True)) == {rows[-3].pk, read.pk}


def test_a_gzip_body_cut_anywhere_is_never_taken_for_whole():
    packed = gzip.compress(b"<p>a page</p>" * 99)
    for length in range(len(packed)):
        with pytest.raises((EOFError, gzip.BadGzipFile)):
            client.gunzip(packed[:length], 10_000)


def test_a_passing_fault_is_tried_again(site):
    [post] = site.add_posts(1)
    site.misbehave(post.url, BROKEN, CUT)
    [row] = fetch([post])
    assert (pallavi_of(row), row.scrape_error, len(task_of(row).failures)) == (post.pallavi, "", 2)


@pytest.mark.parametrize("slow", [Answer(delay=2), Answer(drip=0.02)], ids=["silent", "dripping"])
def test_a_slow_answer_is_given_up(site, monkeypatch, slow):
    monkeypatch.setattr(client, "TOTAL_SECONDS", 0.3)
    [post] = site.add_posts(1)
    site.misbehave(post.url, slow)
    [row] = fetch([post])
    assert task_of(row).failures[0]["error"] == client.TOO_SLOW
    assert row.page == "read"


@pytest.mark.parametrize(
    ("pallavi", "encoding", "label", "stray"),
    [
        ("rāma nī samānam evaru", "iso8859-4", "; charset=l4", b""),
        ("rAma’nI samAnam", "cp1252", "; charset=ISO-8859-1", b""),
        ("rAma’nI samAnam", "cp1252", "", b""),
        ("rāma’nī samānam", "utf-8", "", b""),
        ("rāma’nī samānam", "utf-8", "; charset=nonsense", b""),
        ("rāma’nī samānam", "utf-8", "; charset=utf-8", b"\x92"),
    ],
)
def test_a_page_is_decoded_as_a_browser_would(site, pallavi, encoding, label, stray):
    [post] = site.add_posts(1)
    post.pallavi = pallavi
    site.always(
        post.url, Answer(body=post.page.encode(encoding) + stray, headers={"Content-Type": f"text/html{label}"})
    )
    assert pallavi_of(fetch([post])[0]) == pallavi


def test_the_deity_and_the_temple_that_a_page_names_reach_its_row(site):
    [post] = site.add_posts(1, "songs.example")
    site.always(post.url, Answer(body=f"<p>Deity: Rama<br>kshEtra - Srirangam<br>{post.body}</p>"))
    [row] = fetch([post], "fetch", "check")
    assert (row.deity_text, row.temple_text) == ("Rama", "Srirangam")


def test_a_plain_text_page_is_read(site):
    [post] = site.add_posts(1, "songs.example")
    site.always(post.url, Answer(body=post.body.replace("<br>", "\n"), headers={"Content-Type": "text/plain"}))
    assert pallavi_of(fetch([post])[0]) == post.pallavi


def test_a_home_page_never_stands_in_for_a_song(site):
    *posts, featured = site.add_posts(4)
    for post, home in zip(posts, [f"{BLOG}/", f"{BLOG}/?m=1", "songs.example/index.html"], strict=True):
        site.always(post.url, redirect(f"http://{home}"))
        site.always(home, Answer(body=featured.page))
    assert {(row.page, row.scrape_error) for row in fetch(posts)} == {
        ("gone", "The link is dead: it leads to a home page.")
    }


def test_a_blog_that_moved_keeps_its_reader(site):
    [post] = site.add_posts(1)
    site.always(post.url, redirect(moved := post.url.replace(BLOG, "kritis.example")))
    site.always(moved, Answer(body=post.page))
    [row] = fetch([post])
    assert (row.scraped["raga"], row.scraped.get("warnings")) == (post.raga, None)


def test_a_content_warning_elsewhere_is_reported_as_that(site):
    [post] = site.add_posts(1)
    site.always(post.url, redirect("http://warnings.example/interstitial/blog?u=1"))
    site.always("warnings.example/interstitial/blog", Answer(body="<h2>Sensitive Content Warning</h2><p>Go on?</p>"))
    [row] = fetch([post])
    assert (row.page, row.scrape_error) == ("no_krithi", "The site shows a content warning in place of the page.")


def test_a_page_without_a_krithi_is_no_empty_success(site):
    [post] = site.add_posts(1)
    post.is_krithi = False
    [row] = fetch([post])
    assert (row.page, task_of(row).status, RowLyric.objects.count()) == ("no_krithi", "failed", 0)
    assert row.scrape_error


def test_a_fault_in_the_reader_costs_one_row(site, monkeypatch):
    posts, parse = site.add_posts(3), pages.parse_page
    monkeypatch.setattr(pages, "parse_page", lambda html, url, **_: 1 / 0 if url == posts[1].url else parse(html, url))
    rows = fetch(posts)
    assert [row.page for row in rows] == ["read", "no_krithi", "read"]
    assert "ZeroDivisionError" in rows[1].scrape_error


def test_a_result_that_cannot_be_stored_costs_one_row(site, monkeypatch):
    rows, store = queue_posts(site.add_posts(3)), results.store_posts
    monkeypatch.setattr(results, "store_posts", lambda done: 1 / 0 if rows[1] in done else store(done))
    run_pipeline("fetch")
    assert [task_of(row).status for row in rows] == ["finished", "failed", "finished"]


def test_a_rejected_row_is_not_fetched(site):
    queue_posts(site.add_posts(1))
    ImportedKrithi.objects.update(status="rejected")
    run_pipeline("fetch")
    assert (site.log, Task.objects.filter(stage="scrape", status__in=Task.OPEN).count()) == ([], 0)


def test_a_changed_layout_stops_that_site_in_that_batch(site):
    posts, elsewhere = site.add_posts(120), site.add_posts(2, "songs.example")
    for post in posts:
        post.is_krithi = False
    rows = queue_posts(posts + elsewhere)
    later = queue_posts(site.add_posts(2))
    run_pipeline("fetch")
    blocked = Task.objects.filter(status="blocked")
    assert 20 <= blocked.count() <= 100
    assert {(task.row.page, "layout" in task.row.scrape_error) for task in blocked} == {("unfetched", True)}
    assert [row.page for row in fresh(rows[-2:] + later)] == ["read"] * 4
    assert BatchEvent.objects.get(is_problem=True).message.startswith(f"{BLOG}: Most of")


def test_some_pages_without_a_lyric_stop_nothing(site):
    posts = site.add_posts(70)
    for post in posts[:10]:
        post.is_krithi = False
    assert [row.page for row in fetch(posts)] == ["no_krithi"] * 10 + ["read"] * 60

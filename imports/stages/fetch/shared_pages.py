"""A page that several songs of one list cite, such as a concert's programme, is the own page of one of them at most."""

from collections.abc import Mapping

from django.db.models import Count

from catalog.matching.titles import Likeness, best_match, title_keys
from catalog.parts import in_script_order, pallavi_of
from imports.fetching.failures import Failure, NoKrithi, SharedPage
from imports.models import ImportedKrithi
from imports.parsing import Post

SHARED = "Several songs of this list share the page, and it is not this song’s own."
Found = Mapping[ImportedKrithi, Post | Failure]


def share_out(found: Found) -> dict[ImportedKrithi, Post | Failure]:
    """The same, but for the listings of a shared page whose title is not the closest to its song's."""
    listings = ImportedKrithi.objects.filter(line_gone=False).exclude(status=ImportedKrithi.Status.REJECTED)
    counts = listings.filter(page_key__in={row.page_key for row in found}).values_list("song_list", "page_key")
    shared = {(song_list, key) for song_list, key, count in counts.annotate(Count("id")).order_by() if count > 1}
    given, best = dict(found), {}
    for row, post in found.items():
        if (group := (row.song_list_id, row.page_key)) not in shared or not isinstance(post, Post | NoKrithi):
            continue
        if isinstance(post, Post) and (likeness := _likeness(row.title, post)) >= Likeness.RESPELLED:
            if group not in best:
                titles = listings.filter(song_list=group[0], page_key=group[1]).values_list("title", flat=True)
                best[group] = max(_likeness(title, post) for title in titles.distinct())
            if likeness >= best[group]:
                continue
        given[row] = SharedPage(SHARED)
    return given


def _likeness(title: str, post: Post) -> Likeness:
    """A page that was read as several songs run together is like no title."""
    if any(sum(it["type"] == "pallavi" for it in sections) > 1 for sections in post.lyrics.values()):
        return Likeness.UNLIKE
    openings = [text for text in (post.title, pallavi_of(in_script_order(post.lyrics))) if text]
    return best_match(title_keys(title), [key for text in openings for key in title_keys(text)]).likeness

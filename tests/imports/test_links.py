import pytest
from hypothesis import given
from hypothesis import strategies as st

from imports.links import BadLink, canonical
from imports.sources import BLOGS

POST = "guru-guha.blogspot.com/2007/07/song.html"


@pytest.mark.parametrize(
    "text",
    [
        f"https://{POST}",
        POST,
        f"//{POST}",
        f" <https://www.{POST}> ",
        "HTTPS://Guru-Guha.Blogspot.COM.:443/2007/07/song.html",
        "https://guru-guha.blogspot.in/2007/07/song.html",
        "https://guru-guha.blogspot.co.uk/2007/07/song.html",
        "https://guru-guha.blogspot.com.au/2007/07/song.html",
        "https://guru-guha.blogspot.com/2007/08/../07/./%73ong.html",
        f"https://{POST}?m=1",
        f"https://{POST}?showComment=1234&m=0#c99",
        f"https://{POST}#more",
        f"https://www.google.com/url?q=https://{POST}?m%3D1&sa=D&source=editors",
        f"google.co.in/url?sa=t&q=a+song&url=https%3A%2F%2F{POST}",
    ],
)
def test_every_form_of_a_blog_post_is_one_link(text):
    assert canonical(text) == (f"https://{POST}", "guru-guha.blogspot.com", canonical(f"http://{POST}").id)
    assert canonical(text).host in BLOGS


def test_the_scheme_and_www_are_kept_for_fetching_but_are_no_part_of_the_identity():
    plain, secure = canonical("http://www.songs.example/c1"), canonical("https://songs.example/c1")
    assert (plain.url, plain.host, plain.id) == ("http://www.songs.example/c1", "songs.example", secure.id)


def test_an_id_is_the_same_on_every_installation():
    assert str(canonical("https://example.org/1").id) == "504fed49-1f8b-5c03-a642-445991ce7cb2"


def test_what_can_tell_two_songs_apart_stays():
    rest = ["/a", "/A", "/a/", "/a?id=1", "/a?id=2", "/a?m=1", "/a#one", "/a#two", ":8080/a", "/a%2Fb", "/a/b"]
    links = [f"https://songs.example{part}" for part in rest]
    links += [f"https://{POST}", f"https://{POST.replace('07/song', '08/song')}", "https://x.blogspot.com/search?q=a"]
    assert [canonical(link).url for link in links] == links
    assert len({canonical(link).id for link in links}) == len(links)


def test_letters_and_their_escapes_are_one_link():
    assert canonical("https://bücher.example/कृति 1") == canonical(
        "https://xn--bcher-kva.example/%e0%a4%95%e0%a5%83%e0%a4%a4%e0%a4%bf%201"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("javascript:alert(1)", "http://"),
        ("file:///songs/a.html", "http://"),
        ("ftp://songs.example/a", "http://"),
        ("https://me:secret@songs.example/a", "password"),
        ("https://songs.example\\@other.example/a", "password"),
        ("https://songs.example/a https://songs.example/b", "two links"),
        ("https://songs.example/a.html (old)", "other text"),
        ("https://songs.example/" + "a" * 2000, "longer than"),
        ("https://songs.example:99999/a", "not a web address"),
        ("https://[::1/a", "not a web address"),
        ("https://", "not a web address"),
        ("http:/songs.example/a", "not a web address"),
        ("http://https://songs.example/a", "not a web address"),
        ("N/A", "not a web address"),
        ("c1007.shtml", "not a web address"),
        ("click here", "not a web address"),
    ],
)
def test_a_bad_link_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadLink, match=cause):
        canonical(text)


@given(st.sampled_from(["", "http://", "http://a.example/", "www.a.blogspot.in/"]), st.text("a./%2e?#&m=:@[ \\é\0"))
def test_a_canonical_link_is_its_own_canonical_form(start, rest):
    try:
        link = canonical(start + rest)
    except BadLink:
        return
    assert canonical(link.url) == link
    assert link.url.isascii() and link.url.isprintable() and " " not in link.url

"""Only the test's own server on loopback is ever connected to; other addresses are judged without a connection."""

import socket

import pytest
from requests_hardened.ip_filter import InvalidIPAddress, filter_host

from imports.fetching import guard
from imports.fetching.client import PRIVATE
from tests.support.fetching import fetch, task_of
from tests.support.site import redirect

pytestmark = pytest.mark.usefixtures("sound")


@pytest.fixture
def resolver(monkeypatch):
    """Answers for the names in the dict that it returns, and asks no DNS server."""
    names, look_up = {"localhost": "127.0.0.1"}, socket.getaddrinfo

    def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
        addresses = names.get(host, host).split()
        return [found for it in addresses for found in look_up(it, port, family, type, proto, socket.AI_NUMERICHOST)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


@pytest.fixture
def direct(site, monkeypatch, resolver):
    monkeypatch.delenv("http_proxy")
    monkeypatch.delenv("https_proxy")
    return site


def assert_refused(rows):
    assert {(task_of(row).status, row.scrape_error) for row in rows} == {("blocked", PRIVATE)}


def test_loopback_is_refused_by_address_and_by_name(direct, resolver):
    resolver["inside.example"] = "127.0.0.1"
    hosts = ["127.0.0.1", "localhost", "inside.example", "127.1", "2130706433"]
    assert_refused(fetch([f"http://{host}:{direct.server_port}/song" for host in hosts]))
    assert direct.log == []


def test_an_allowed_host_is_reached_but_cannot_redirect_to_another(direct, settings):
    settings.GRANTHA_ALLOWED_PRIVATE_HOSTS = [direct.host]
    good, leads_inside, leads_to_a_file = direct.add_posts(3, direct.host)
    direct.always(leads_inside.url, redirect(f"http://localhost:{direct.server_port}/secret"))
    direct.always(leads_to_a_file.url, redirect("file:///no-such-file"))
    rows = fetch([good, leads_inside, leads_to_a_file])
    assert [task_of(row).status for row in rows] == ["finished", "blocked", "blocked"]
    assert not direct.asked("localhost")


def test_behind_a_proxy_names_are_not_resolved_but_loopback_is_refused(site, resolver):
    resolver["songs.example"] = "127.0.0.1"
    hosts = ["127.0.0.1", "localhost", "a.localhost.", "0x7f.1", "[::1]", "[::ffff:127.0.0.1]"]
    good, *rows = fetch([*site.add_posts(1, "songs.example"), *(f"http://{h}:{site.server_port}/a" for h in hosts)])
    assert good.page == "read"
    assert_refused(rows)
    assert site.log == site.asked("songs.example")


def test_a_host_exempt_from_the_proxy_is_guarded(site, resolver, monkeypatch):
    monkeypatch.setenv("no_proxy", "inside.example")
    resolver["inside.example"] = "127.0.0.1"
    assert_refused(fetch([f"http://inside.example:{site.server_port}/song"]))
    assert site.log == []


@pytest.mark.parametrize(
    ("exempt", "is_direct"),
    [
        *[(it, True) for it in ("*", "a.songs.example", "x, .Songs.example", "songs.example:8080")],
        *[(it, False) for it in ("", ",", "ngs.example", "songs.example:80", "b.songs.example")],
    ],
)
def test_no_proxy_names_hosts_with_their_subdomains(site, monkeypatch, exempt, is_direct):
    monkeypatch.setenv("NO_PROXY", exempt)
    monkeypatch.delenv("no_proxy", raising=False)
    assert guard.proxy_for("http://a.songs.example:8080/") == ("" if is_direct else site.env["http_proxy"])


def test_a_proxy_variable_may_be_in_any_case_and_an_exempt_address_in_brackets(monkeypatch):
    for name in ("https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("Https_Proxy", "http://127.0.0.1:9")
    monkeypatch.setenv("No_Proxy", "[::1]")
    assert guard.proxy_for("https://songs.example/") == "http://127.0.0.1:9"
    assert guard.proxy_for("https://[::1]:8443/") == ""


@pytest.mark.parametrize("address", ["10.0.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0"])
def test_a_name_that_resolves_to_a_private_address_gets_no_connection(direct, resolver, address):
    resolver["inside.example"] = address
    with pytest.raises(InvalidIPAddress):
        guard.public_addresses("inside.example")


def test_each_address_is_tried_until_one_answers(direct, resolver, monkeypatch):
    monkeypatch.setattr(guard, "filter_host", lambda address, port, **_: filter_host(address, 0, allow_loopback=True))
    resolver["two.example"] = "127.0.0.2 127.0.0.1"
    with socket.socket() as deaf:
        try:
            deaf.bind(("127.0.0.2", direct.server_port))
        except OSError:
            pytest.skip("This system has only one loopback address.")
        [row] = fetch(direct.add_posts(1, host := f"two.example:{direct.server_port}"))
    assert (row.page, task_of(row).failures, direct.log[-1].headers["Host"]) == ("read", [], host)


@pytest.mark.parametrize(("certified", "is_accepted"), [("secure.example", True), ("other.example", False)])
def test_a_certificate_is_checked_against_the_name(direct, resolver, monkeypatch, certified, is_accepted):
    monkeypatch.setattr(guard, "filter_host", lambda address, port, **_: filter_host(address, 0, allow_loopback=True))
    resolver["secure.example"], accept = "127.0.0.1", direct.get_request

    def accept_securely():
        connection, address = accept()
        return direct.secure(connection, certified), address

    monkeypatch.setattr(direct, "get_request", accept_securely)
    [post] = direct.add_posts(1, f"secure.example:{direct.server_port}")
    [row] = fetch([post.url.replace("http:", "https:")])
    assert (row.page == "read", "certificate" in row.scrape_error) == (is_accepted, not is_accepted)

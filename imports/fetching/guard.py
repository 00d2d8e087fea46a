"""Chooses each request's route, and keeps it from private addresses."""

import os
import socket
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings
from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter
from requests_hardened.ip_filter import InvalidIPAddress, filter_host
from urllib3.exceptions import ConnectTimeoutError


class Guard:
    def __init__(self) -> None:
        self._allowed = {host.strip().lower() for host in settings.GRANTHA_ALLOWED_PRIVATE_HOSTS}
        self._by_name, self._by_address = HTTPAdapter(pool_connections=32), _AddressAdapter(pool_connections=32)
        self._last_used: dict[str, str] = {}

    def send(self, request: PreparedRequest, **options: Any) -> Response:
        """Raises `InvalidIPAddress` rather than connect to a private address."""
        parts = urlsplit(request.url or "")
        host = parts.hostname or ""
        proxies = {parts.scheme: proxy} if (proxy := proxy_for(request.url or "")) else {}
        if not {host, parts.netloc} & self._allowed:
            if not proxies:
                return self._try_each_address(request, host, options)
            _refuse_plainly_private(host.rstrip("."))
        return self._by_name.send(request, proxies=proxies, **options)

    def close(self) -> None:
        self._by_name.close()
        self._by_address.close()

    def _try_each_address(self, request: PreparedRequest, host: str, options: dict[str, Any]) -> Response:
        """Connects to the very addresses that were checked, so a second DNS answer cannot differ."""
        parts = urlsplit(request.url or "")
        request.headers["Host"] = parts.netloc
        *others, last = sorted(public_addresses(host), key=lambda address: address != self._last_used.get(host))

        def send_to(address: str) -> Response:
            self._last_used[host] = address
            request.url = parts._replace(netloc=f"{address}:{parts.port}" if parts.port else address).geturl()
            return self._by_address.send(request, **options)

        for address in others:
            try:
                return send_to(address)
            except requests.ConnectionError as error:
                # urllib3 files every failure to connect under this class. After any other, the request was sent.
                if not isinstance(getattr(error.args[0], "reason", None), ConnectTimeoutError):
                    raise
        return send_to(last)


class _AddressAdapter(HTTPAdapter):
    """For a URL that holds an address: the certificate must be that of the name in the Host header."""

    def build_connection_pool_key_attributes(self, request: PreparedRequest, verify: Any, cert: Any = None) -> Any:
        where, options = super().build_connection_pool_key_attributes(request, verify, cert)
        name = urlsplit(f"//{request.headers['Host']!s}").hostname
        return where, {**options, "server_hostname": name} if where["scheme"] == "https" else options


def proxy_for(url: str) -> str:
    """By the environment alone. urllib and requests also ask macOS, which can crash a forked process."""

    def setting(name: str) -> str:
        return os.environ.get(name, next((value for key, value in os.environ.items() if key.lower() == name), ""))

    parts = urlsplit(url)
    exempt = {name.strip().lstrip(".") for name in setting("no_proxy").lower().split(",")} - {""}
    hosts = (f".{parts.hostname}", f".[{parts.hostname}]", f".{parts.netloc.lower()}")
    if "*" in exempt or any(host.endswith(f".{name}") for host in hosts for name in exempt):
        return ""
    return setting(f"{parts.scheme}_proxy") or setting("all_proxy")


def public_addresses(host: str) -> list[str]:
    """As a URL writes them, in the resolver's order. There is at least one."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except socket.gaierror as error:
        raise requests.ConnectionError(error) from error
    public = []
    for address in dict.fromkeys(str(where[0]) for *_, where in found):
        # The second is for an IPv6 address on a machine without IPv6.
        with suppress(InvalidIPAddress, requests.ConnectionError):
            public.append(filter_host(address, 0, allow_loopback=False))
    if not public:
        raise InvalidIPAddress(host)
    return public


def _refuse_plainly_private(host: str) -> None:
    """Behind a proxy no name is looked up, so only what the URL itself says can be judged."""
    if host.rpartition(".")[2] == "localhost":
        raise InvalidIPAddress(host)
    if ":" in host:
        address = host.partition("%")[0]
    else:
        try:
            address = socket.inet_ntoa(socket.inet_aton(host))  # also reads forms such as 127.1 and 0x7f000001
        except OSError:
            return
    filter_host(address, 0, allow_loopback=False)

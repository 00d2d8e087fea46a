"""One request and its reply, within limits of size and time. It follows no redirect and uses no database."""

import gzip
import io
import os
import threading
import time
import zlib
from collections.abc import Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from email.message import Message
from importlib.metadata import version

import requests
import urllib3
from django.conf import settings
from requests_hardened.ip_filter import InvalidIPAddress

from imports.fetching.failures import Failure, Final, Forbidden
from imports.fetching.guard import Guard
from imports.parsing import MAX_BYTES

AGENT = "Grantha"
CONNECT_SECONDS = 10
SILENCE_SECONDS = 20
TOTAL_SECONDS = 60
UNWANTED_BYTES = 256_000  # an error's or redirect's body is read only to keep the connection
TOO_SLOW = "The site took too long to answer."
PRIVATE = "The link leads to a private address. An operator can allow its host in GRANTHA_ALLOWED_PRIVATE_HOSTS."

# The first that fits is used.
CAUSES: list[tuple[tuple[type[Exception], ...], type[Failure], str]] = [
    ((InvalidIPAddress,), Forbidden, PRIVATE),
    ((requests.exceptions.ProxyError,), Failure, "No connection could be made through the proxy."),
    ((requests.exceptions.SSLError,), Failure, "No secure connection could be made: the certificate may be invalid."),
    ((requests.Timeout, urllib3.exceptions.TimeoutError), Failure, TOO_SLOW),
    ((requests.ConnectionError,), Failure, "No connection could be made to the site."),
    (
        (urllib3.exceptions.HTTPError, EOFError, gzip.BadGzipFile, zlib.error),
        Failure,
        "The site's answer was cut short or damaged.",
    ),
]


@dataclass(frozen=True)
class Request:
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    most_bytes: int = MAX_BYTES


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    content: bytes
    too_large: bool = False  # then `content` is only the beginning

    @property
    def content_type(self) -> Message:
        message = Message()
        message["Content-Type"] = self.headers.get("Content-Type", "text/html")
        return message


class Client:
    """Safe to share between threads. It has no `requests.Session`, so no cookie or .netrc password is ever sent."""

    def __init__(self) -> None:
        self._guard = Guard()
        self._verify = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True
        self._headers = {"User-Agent": user_agent(), "Accept": "*/*", "Accept-Encoding": "gzip"}

    def send(self, request: Request) -> Reply:
        # Nothing can interrupt a DNS look-up, or headers that arrive a byte at a time, so their thread is left behind.
        reply: Future[Reply] = Future()
        threading.Thread(target=self._answer, args=[request, reply], daemon=True).start()
        if not wait([reply], TOTAL_SECONDS).done:
            raise Failure(TOO_SLOW)
        try:
            return reply.result()
        except (OSError, ValueError, EOFError, zlib.error, urllib3.exceptions.HTTPError) as error:
            for errors, kind, message in CAUSES:
                if isinstance(error, errors):
                    raise kind(message) from error
            raise Final(f"The request could not be made: {error}"[:300]) from error

    def close(self) -> None:
        self._guard.close()

    def _answer(self, request: Request, reply: Future[Reply]) -> None:
        try:
            reply.set_result(self._send(request))
        except Exception as error:
            reply.set_exception(error)

    def _send(self, request: Request) -> Reply:
        deadline = time.monotonic() + TOTAL_SECONDS
        prepared = requests.Request("GET", request.url, headers={**self._headers, **request.headers}).prepare()
        timeout = (CONNECT_SECONDS, SILENCE_SECONDS)
        with self._guard.send(prepared, stream=True, timeout=timeout, verify=self._verify) as response:
            is_wanted = response.status_code == requests.codes.ok
            most, body = request.most_bytes if is_wanted else UNWANTED_BYTES, bytearray()
            while len(body) <= most and (piece := response.raw.read1(256 * 1024, decode_content=False)):
                body += piece
                if time.monotonic() > deadline:
                    raise Failure(TOO_SLOW)
        is_packed = is_wanted and response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip")
        content = gunzip(bytes(body), most) if is_packed else bytes(body)
        return Reply(request.url, response.status_code, response.headers, content, len(content) > most)


def gunzip(content: bytes, most: int) -> bytes:
    """Up to one byte past `most`. Raises EOFError for a stream that is cut short, which urllib3 would accept."""
    if not content:
        raise EOFError
    return gzip.GzipFile(fileobj=io.BytesIO(content)).read(most + 1)


def user_agent() -> str:
    contact = " ".join(settings.GRANTHA_CONTACT.split()).encode("ascii", "backslashreplace").decode()
    return f"{AGENT}/{version('grantha')} (a catalogue of Carnatic music{contact and '; ' + contact})"

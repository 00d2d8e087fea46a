"""Gets a site's URLs politely, by putting the policies together. Its calls block, and threads may share it."""

import threading
from collections import Counter
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from imports.fetching import outages
from imports.fetching.addresses import host_of, normalised, origin_of, with_https
from imports.fetching.client import Client, Reply, Request
from imports.fetching.failures import Failure, Final, Forbidden, failure_of
from imports.fetching.pacing import Pacer, Paused
from imports.fetching.redirects import follow, target_of
from imports.fetching.retry_after import SHORTEST_SECONDS, pause_asked
from imports.fetching.robots import Rules, fetch_rules

FREE_REFUSALS = 2  # after these, a link that leads to a refusal elsewhere spends its attempts
LONGEST_SHARED_PAUSE = 300  # one link to a stricter host must not fail the whole site
REFUSED_ELSEWHERE = "The link leads to another site, which keeps asking us to wait."


class Web:
    """It uses no database. A site that it found down stays so for as long as it lives."""

    def __init__(self, host: str, client: Client, pacer: Pacer, rules: dict[str, Rules]) -> None:
        self.host, self.rules = host, rules
        self.stop = threading.Event()
        self._client, self._pacer = client, pacer
        self._locks: dict[str, threading.Lock] = {}
        self._failures = outages.FailureCounts()
        self._given_up: dict[str, Failure] = {}
        self._refusals: Counter[str] = Counter()

    def get(self, request: Request, *, leave_host: bool = True) -> Reply:
        """A whole reply with status 200, or 304 to a conditional request. Anything else raises a `Failure`."""
        url = normalised(request.url)
        try:
            reply = self._get_through_pauses(replace(request, url=url), leave_host)
        except Failure as failure:
            if failure.whole_site:
                self._given_up[origin_of(url)] = failure
            raise
        self._pacer.note_served(self.host)
        if reply.status != HTTPStatus.OK and not (reply.status == HTTPStatus.NOT_MODIFIED and request.headers):
            raise failure_of(reply.status)
        if reply.too_large:
            raise Final(f"The page is too large to fetch: over {request.most_bytes // 1_000_000} MB.")
        return reply

    def rules_of(self, origin: str) -> Rules:
        with self._locks.setdefault(origin, threading.Lock()):
            if known := self._given_up.get(origin):
                raise type(known)(str(known), whole_site=True)
            if rules := self.rules.get(origin):
                return rules
            try:
                found = outages.probe(partial(fetch_rules, origin, self._send), self.stop.wait)
            except Failure as failure:
                self._given_up[origin] = failure
                raise
            self.rules.update(found)
            return found[origin]

    def _get_through_pauses(self, request: Request, leave_host: bool) -> Reply:
        """A site may refuse through another host, as Blogger does: it is paused, and its link asked for again."""
        while True:
            try:
                moved = self.rules_of(origin_of(request.url)).moved_to_https
                first = replace(request, url=with_https(request.url)) if moved else request
                return follow(first, partial(self._hop, first=first.url, leave_host=leave_host))
            except Paused as paused:
                self._pacer.pause(self.host, min(max(paused.seconds, SHORTEST_SECONDS), LONGEST_SHARED_PAUSE))
                self._refusals[request.url] += 1
                if self._refusals[request.url] > FREE_REFUSALS:
                    raise Failure(REFUSED_ELSEWHERE) from paused

    def _hop(self, request: Request, *, first: str, leave_host: bool) -> Reply:
        if not leave_host and host_of(request.url) != self.host:
            raise Final("The site redirects to another.")
        try:
            if not self.rules_of(origin_of(request.url)).allow(request.url):
                raise Forbidden("The site's robots.txt asks us not to fetch this page.")
            reply = self._send_counting_failures(request)
        except Failure as failure:
            if origin_of(request.url) == origin_of(first):
                raise
            raise type(failure)(str(failure)) from failure  # only this link is known to lead there
        self._note_https(reply)
        return reply

    def _note_https(self, reply: Reply) -> None:
        target = target_of(reply)
        if target != reply.url and with_https(target) == with_https(reply.url):
            origin, moved = origin_of(min(target, reply.url)), target.startswith("https:")
            if (rules := self.rules.get(origin)) and rules.moved_to_https != moved:
                self.rules[origin] = Rules(rules.text, moved_to_https=moved)

    def _send_counting_failures(self, request: Request) -> Reply:
        origin = origin_of(request.url)
        try:
            reply = self._send(request)
        except Failure as failure:
            if failure.status == "retryable" and self._failures.add(origin, failure):
                self.rules.pop(origin, None)
            raise
        self._failures.reset(origin)
        return reply

    def _send(self, request: Request) -> Reply:
        """Waits out this site's own pauses. Another host's raise `Paused`."""
        host = host_of(request.url)
        while True:
            self._pacer.wait(host, self.stop, through_pause=host == self.host)
            reply = self._client.send(request)
            if not (seconds := pause_asked(reply)):
                break
            if host != self.host:
                self._pacer.hold(host, seconds)
                raise Paused(seconds)
            self._pacer.pause(host, seconds)
        if isinstance(failure := failure_of(reply.status), Final):
            return reply
        raise failure

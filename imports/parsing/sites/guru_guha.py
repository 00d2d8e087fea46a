"""Guru Guha Vaibhavam: a headline, then for each script a menu, the lyric, its variations and a word division."""

import re

from ..blogger import fill_from_title, read_post
from ..content import read_content
from ..post import Post

HOST = r"guru-guha\.blogspot(\.[a-z]{2,3}){1,2}"
COMPOSER = "Muthuswami Dikshitar"
HEADLINE = re.compile(
    r"(?P<title>.+?) ?[-–—] ?(?:r[aā]a?gam?\b[-–: ]{1,3}(?!m[aā]lik)|(?=[^-–—]{0,20}r[aā]gam? ?m[aā]lik))(?P<raga>.+?)"
    r"(?:[-–—, ]{1,3}t[aā]a?[lḷ]am?\b[-–: ]{0,3}(?P<tala>.*))?",
    re.I,
)
HEADLINE_WITHIN = 15
LONGEST_HEADLINE = 200


def read(html: str) -> Post:
    title, lines = read_post(html)
    post, start = Post(), 0
    for index, line in enumerate(lines[:HEADLINE_WITHIN]):
        if found := HEADLINE.fullmatch(line.text[:LONGEST_HEADLINE]):
            post, start = Post(title=found["title"], raga=found["raga"], tala=found["tala"] or None), index + 1
            break
    else:
        post.warnings.append("The post lacks its usual headline, so check the title, raga and tala.")
    return read_content(fill_from_title(post, title, composer=COMPOSER), lines[start:])

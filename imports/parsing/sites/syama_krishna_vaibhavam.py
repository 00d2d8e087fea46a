"""Shyama Krishna Vaibhavam."""

from ..essay import read_essay
from ..post import Post

HOST = r"syamakrishnavaibhavam\.blogspot(\.[a-z]{2,3}){1,2}"
COMPOSER = "Syama Sastri"


def read(html: str) -> Post:
    return read_essay(html, composer=COMPOSER)

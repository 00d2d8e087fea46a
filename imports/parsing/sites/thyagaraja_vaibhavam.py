"""Thyagaraja Vaibhavam."""

from ..essay import read_essay
from ..post import Post

HOST = r"thyagaraja-vaibhavam\.blogspot(\.[a-z]{2,3}){1,2}"
COMPOSER = "Tyagaraja"


def read(html: str) -> Post:
    return read_essay(html, composer=COMPOSER)

"""Where a letter or two make another word, and not another spelling. The patterns are over titles' keys."""

import re

# You and me, this and which: ninnu and nannu, unnai and ennai, inta and enta.
_PRONOUN = re.compile("n[ai]n[ue]|[eu]nai|[aei]nt[au]")
_LORD_OR_LADY = re.compile("[ei]svar([ai])")
# Dikshitar wrote a song for each case of "-ambA". Elsewhere listers drop a last nasal at will, so it counts only here.
_GODDESS = re.compile("^.{2,12}?anp(ikayai|ikaya|ike|ika|ayai|aya|a)")
_NASAL = re.compile("~|[mn](?![aeiou])")
_LAST_CASE = re.compile("(?<=.{5}[^aeiou])(?:aya|asya|ena|e|o)$")
_CASE = re.compile("ai?ya|asya|[aeo]")


def are_other_words(key: str, other: str) -> bool:
    """Whether two keys that are nearly alike differ in their first pronoun, or in the name with which one ends."""
    if key == other:
        return False
    if (one := _PRONOUN.match(key)) and (two := _PRONOUN.match(other)) and one[0][:2] != two[0][:2]:
        return True
    return any(_ends_otherwise(*pair) or _ends_in_other_case(*pair) for pair in ((key, other), (other, key)))


def _ends_otherwise(key: str, other: str) -> bool:
    for name in (_LORD_OR_LADY, _GODDESS):
        if (one := name.search(key)) and key[one.end() :] in ("", "~") and (two := name.search(other)):
            rest = other[two.end() :]
            if one[1] != two[1]:
                return True
            # An "m" or "n" before a vowel may end the name or begin the next word.
            if name is _GODDESS and (rest[:1] not in ("m", "n", "~") if key.endswith("~") else _NASAL.match(rest)):
                return True
    return False


def _ends_in_other_case(key: str, other: str) -> bool:
    last = _LAST_CASE.search(key)
    if not (last and other.startswith(key[: last.start()]) and (case := _CASE.match(other, last.start()))):
        return False
    cases = {last[0], case[0].replace("i", "")}
    return not other.startswith(key) and len(cases) > 1 and (cases == {"e", "o"} or max(map(len, cases)) > 1)

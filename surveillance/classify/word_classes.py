"""The eight word classes of Lamb, Paul and Dredze (2013, table 1), under the paper's names."""

from functools import lru_cache

CLASSES = {
    "infection": "getting got recovered have having had has catching catch cured infected",
    "possession": "bird flu sick epidemic",
    "concern": "afraid worried scared fear worry nervous dread dreaded terrified",
    "vaccination": "vaccine vaccines shot shots mist tamiflu jab",
    "past": "was did had got were",
    "present": "is am are have has",
    "self": "i i've i'd i'm im my",
    "others": (
        "your everyone you it its u her he she he's she's they you're she'll he'll husband wife brother "
        "sister people kid kids children son daughter"
    ),
}
PHRASES = {("the", "flu"): "possession", ("nasal", "spray"): "vaccination"}
SUFFIXES = {"ed": "past", "ing": "present"}


@lru_cache(maxsize=50_000)
def classes_of(word: str, tag: str) -> tuple[str, ...]:
    listed = [name for name, words in CLASSES.items() if word in words.split()]
    tenses = [name for suffix, name in SUFFIXES.items() if tag == "V" and word.endswith(suffix)]
    return tuple(dict.fromkeys(listed + tenses))

"""Files of texts, of labelled posts, and of part-of-speech tagged posts."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from surveillance.arrays import Floats, Mask
from surveillance.errors import Refusal
from surveillance.readers.posts.json_lines import loads
from surveillance.readers.posts.lines import text_lines
from surveillance.readers.sheets import check_size, decode

FIELDS = ("related", "infection", "self")
MAX_POSTS = 100_000
# The model-labelled posts' classes. As in the published labels, news is not "related".
MEANINGS = {
    "own-infection": (1, 1, 1),
    "others-infection": (1, 1, 0),
    "own-awareness": (1, 0, 1),
    "general-awareness": (1, 0, 0),
    "news": (0, None, None),
    "unrelated": (0, None, None),
}


class Labelled(NamedTuple):
    texts: list[str]
    labels: Floats  # [posts, FIELDS]: 1, 0, or NaN where unknown.

    @classmethod
    def of(cls, posts: Mapping[str, Iterable[int | None]]) -> "Labelled":
        return cls(
            list(posts), np.array([list(labels) for labels in posts.values()], float).reshape(-1, len(FIELDS))
        )

    @classmethod
    def joined(cls, parts: Collection["Labelled"]) -> "Labelled":
        texts = [text for part in parts for text in part.texts]
        return cls(texts, np.concatenate([part.labels for part in parts]))

    def only(self, chosen: Mask) -> "Labelled":
        return Labelled(list(compress(self.texts, chosen)), self.labels[chosen])


def text_records(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object, which has a `text`."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = loads(line.encode(errors="surrogateescape"))
        except Refusal:
            raise Refusal(f"Line {number} is not valid JSON in UTF-8. Write one object per line.") from None
        if not isinstance(record, dict):
            raise Refusal(f"Line {number} is not a JSON object. Write one object per line.")
        record = {key.strip().lower(): value for key, value in record.items()}
        if not isinstance(record.get("text"), str):
            raise Refusal(f"Line {number} has no text.")
        yield number, record


def read_labels(content: bytes) -> dict[str, tuple[bool | None, ...]]:
    """Labels by text. A text that comes again takes its later labels."""
    check_size(len(content))
    posts = {}
    for number, record in text_records(text_lines(io.BytesIO(content))):
        for field in FIELDS:
            if field not in record:
                raise Refusal(f"Line {number} has no {field!r}. Give true, false or null.")
            if record[field] not in (True, False, None):
                raise Refusal(f"Line {number}: {field!r} must be true, false or null.")
        posts[record["text"]] = tuple(record[field] for field in FIELDS)
    if len(posts) > MAX_POSTS:
        raise Refusal(f"There are {len(posts):,} labelled posts. The limit is {MAX_POSTS:,}.")
    return posts


def check_classes(labelled: Labelled) -> None:
    classes = [set(column[~np.isnan(column)].tolist()) for column in labelled.labels.T]
    if len(classes[1]) == 1 or max(map(len, classes)) < 2:
        stage = next((FIELDS[n] for n in (1, 0, 2) if classes[n]), None)
        found = f"Every {stage!r} label is of a single class" if stage else "There are no labels"
        raise Refusal(f"{found}. Learning needs posts labelled true and posts labelled false.")


def read_model_labels(content: bytes, texts: Mapping[str, str], use: str) -> Labelled:
    """From CSV `id,label,use`, with the text of each id from `texts`."""
    rows = [row for row in csv.DictReader(decode(content).splitlines()) if row["use"] == use]
    if missing := [row["id"] for row in rows if row["id"] not in texts]:
        raise Refusal(f"The text files lack {len(missing):,} labelled posts, such as {missing[0]}.")
    return Labelled.of({texts[row["id"]]: MEANINGS[row["label"]] for row in rows})


def read_word_classes(content: bytes) -> dict[str, list[str]]:
    """Lines of `class: word word`, and comments that start with #."""
    lines = [line for line in decode(content).splitlines() if line.strip() and not line.startswith("#")]
    classes = {name.strip(): words.split() for name, _, words in (line.partition(":") for line in lines)}
    if not classes or not all(classes.values()):
        raise Refusal("Each line of a file of word classes must be a name, a colon and some words.")
    return classes


def read_tagged(content: bytes) -> list[tuple[list[str], str]]:
    """A token and its tag on each line, and an empty line after each post."""
    posts = [
        [line.split("\t") for line in block.split("\n")] for block in decode(content).strip().split("\n\n")
    ]
    if any(len(pair) != 2 for post in posts for pair in post):
        raise Refusal("Each line of a tagged file must be a token, a tab and a tag.")
    return [([token for token, _ in post], "".join(tag for _, tag in post)) for post in posts]

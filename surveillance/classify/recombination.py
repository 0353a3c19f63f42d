"""Made-up posts, spliced from real ones, on which a teacher shows the small model what it knows."""

import re
from collections.abc import Sequence
from random import Random

MIN_WORDS = 4
NOISE = 0.15
OWN_SHARE = 0.7


def recombine(
    posts: Sequence[str], others: Sequence[str], count: int, *, keyword: str, max_words: int
) -> list[str]:
    """Up to `count` texts like `posts`. Some borrow a half from `others`."""
    random = Random(0)
    flu = re.compile(keyword, re.IGNORECASE)
    own, foreign = ([text.split() for text in texts if flu.search(text)] for texts in (posts, others))

    def flu_at(words: list[str]) -> int:
        return random.choice([n for n, word in enumerate(words) if flu.search(word)])

    def joined_at_flu(words: list[str]) -> list[str]:
        partner = random.choice(own if random.random() < OWN_SHARE else foreign)
        first, second = random.sample([words, partner], 2)
        return first[: flu_at(first)] + second[flu_at(second) :]

    def joined_anywhere(words: list[str]) -> list[str]:
        second = random.choice(own)
        return words[: random.randint(1, len(words))] + second[random.randrange(len(second)) :]

    def garbled(words: list[str]) -> list[str]:
        kept = (word for word in words if random.random() > NOISE)
        return [random.choice(random.choice(own)) if random.random() < NOISE else word for word in kept]

    ways = random.choices([joined_at_flu, joined_anywhere, garbled], [2, 1, 1], k=2 * count)
    made = (way(random.choice(own)) for way in ways)
    texts = dict.fromkeys(" ".join(words) for words in made if MIN_WORDS <= len(words) <= max_words)
    return [text for text in texts if flu.search(text)][:count]

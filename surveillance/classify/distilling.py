"""Carries what the English labels know into other languages, through a multilingual transformer.

The transformer learns from the English labels, and then from those of the other languages. It labels English
posts in translation and posts spliced from real ones, and a small network learns from those.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cache, partial
from itertools import compress
from typing import Protocol

import numpy as np

from surveillance.arrays import Floats
from surveillance.classify.borrowing import Material
from surveillance.classify.building import Teacher
from surveillance.classify.keywords import KEYWORDS, has_keyword
from surveillance.classify.lexicon import Lexicon
from surveillance.classify.network import Network
from surveillance.classify.recombination import recombine
from surveillance.classify.tokens import Tokens, tokenise
from surveillance.readers.labels import Labelled
from surveillance.text.language import ENGLISH

OWN_PASSES = 3
SPLICED_PER_POST = 25
MOST_SPLICED = 60_000
MOST_WORDS = 55  # About as many as fit in a post on Bluesky.
# Real labels are far outnumbered by the teacher's.
REAL_COPIES = 4

TrainNetwork = Callable[[Tokens, Floats, Floats, Lexicon, str], Network]


class Translator(Protocol):
    def translate(self, texts: Sequence[str], language: str) -> list[str]: ...


class School:
    def __init__(
        self,
        materials: Mapping[str, Material],
        english_posts: list[str],
        teacher: Teacher,
        translator: Translator,
        train: TrainNetwork,
    ) -> None:
        self._materials = {code: material for code, material in materials.items() if code != ENGLISH}
        self._train = train
        about_flu = list(compress(english_posts, has_keyword(english_posts, ENGLISH)))
        self._translation = cache(partial(translator.translate, about_flu))
        teacher.fit(*materials[ENGLISH].labelled)
        self._teacher = teacher

    def network(self, language: str, without_fold: int | None) -> Network:
        """Neither it nor its teacher sees that fold of the labels, nor a post spliced from it."""
        lessons = {code: material.lessons(without_fold) for code, material in self._materials.items()}
        teacher = deepcopy(self._teacher)
        teacher.fit(*Labelled.joined(lessons.values()), passes=OWN_PASSES)
        made_up = self._made_up(language, lessons[language].texts)
        taught = teacher.probabilities(made_up)
        texts, labels = Labelled.joined([*[lessons[language]] * REAL_COPIES, Labelled(made_up, taught)])
        weights = np.isfinite(labels).astype(float)
        weights[-len(taught) :, 1:] = taught[:, :1]  # The later stages are given that a post is related.
        return self._train(tokenise(texts), labels, weights, self._materials[language].lexicon, language)

    def _made_up(self, language: str, own: list[str]) -> list[str]:
        distinct = sorted(set(self._translation(language)))
        translated = list(compress(distinct, has_keyword(distinct, language)))
        count = min(SPLICED_PER_POST * len(own), MOST_SPLICED)
        return translated + recombine(
            own, translated, count, keyword=KEYWORDS[language], max_words=MOST_WORDS
        )

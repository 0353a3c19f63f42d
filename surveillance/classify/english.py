"""The features of English posts: the paper's groups, and a few that help on today's posts."""

from collections.abc import Callable, Collection, Iterator

import numpy as np
from scipy.sparse import csr_array

from surveillance.classify.features import counted, feature_matrix, layout, n_grams, near_words, word_parts
from surveillance.classify.hashing import Feature, Names
from surveillance.classify.parsing import Parsed
from surveillance.classify.tagger import TAGS, Tagger
from surveillance.classify.templates import TEMPLATES
from surveillance.classify.tokens import Tokens
from surveillance.classify.word_classes import phrases_of
from surveillance.text.tokens import MASKED_HANDLE, MASKED_LINK

HAPPY = r"[:;=]-?[)D\]]|\(-?:|<3"
SAD = r"[:;=]['-]?[(/\\\[]|\)-?:"
TAG_NAMES = Names.of(TAGS)


def word_classes(posts: Parsed) -> Iterator[Feature]:
    counts = {name: posts.tokens.per_post(members) for name, members in posts.classes.items()}
    for name, phrases in phrases_of(posts.tokens).items():
        counts[name] += posts.tokens.per_post(phrases)
    return counted(counts)


def stylometry(posts: Parsed) -> Iterator[Feature]:
    tokens, emoticons = posts.tokens, posts.tagged("E,")
    styles = {
        "retweet": tokens.among({"rt"}),
        "hashtag": posts.tagged("#"),
        "mention": tokens.among({MASKED_HANDLE}),
        "link": tokens.among({MASKED_LINK}),
        "emoticon": posts.tagged("E"),
        "happy": emoticons & tokens.matching(HAPPY),
        "sad": emoticons & tokens.matching(SAD),
    }
    for name, present in styles.items():
        yield tokens.post[present], f"style {name}"


def around_flu(posts: Parsed) -> Iterator[Feature]:
    tokens, flu = posts.tokens, np.flatnonzero(posts.flu)
    yield from near_words(tokens, flu)
    yield tokens.post[flu], "flu tags " + tokens.run(TAG_NAMES[posts.tags], flu, -3, 1, separator="")
    yield tokens.post[flu], "flu after " + tokens.run(tokens.words, flu, -3, -1, separator=" ")
    yield tokens.post[flu], "flu after " + tokens.run(tokens.words, flu, -4, -2, separator=" ") + " _"


def layout_and_opening(posts: Parsed) -> Iterator[Feature]:
    tokens = posts.tokens
    yield from layout(tokens)
    yield (
        np.arange(tokens.size),
        "opens " + tokens.run(TAG_NAMES[posts.tags], tokens.starts, 0, 1, separator=""),
    )


PAPER_GROUPS: dict[str, Callable[[Parsed], Iterator[Feature]]] = {
    "n-grams": lambda posts: n_grams(posts.tokens, posts.tokens.words),
    "word classes": word_classes,
    "stylometry": stylometry,
    **TEMPLATES,
}
FURTHER_GROUPS = around_flu, layout_and_opening


def parse(tokens: Tokens, tagger: Tagger) -> Parsed:
    return Parsed(tokens, tagger.tag(tokens))


def paper_features(posts: Parsed, groups: Collection[str]) -> csr_array:
    return feature_matrix(posts.tokens, [feature for name in groups for feature in PAPER_GROUPS[name](posts)])


def english_features(tokens: Tokens, tagger: Tagger) -> csr_array:
    posts = parse(tokens, tagger)
    found = [feature for extract in (*PAPER_GROUPS.values(), *FURTHER_GROUPS) for feature in extract(posts)]
    return feature_matrix(posts.tokens, found, minor=word_parts(posts.tokens))

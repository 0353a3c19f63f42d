"""The ten part-of-speech templates of Lamb, Paul and Dredze (2013, section 3).

Each reads one phrase. Tags are matched as a string with a letter per token: N noun, ^ proper noun, O pronoun,
L pronoun with verb ("I'm"), V verb, A adjective, $ numeral, and "," punctuation.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from surveillance.classify.word_classes import classes_of

FLU_WORDS = frozenset(("flu", "#flu", "influenza", "h1n1", "swineflu", "#swineflu", "manflu"))
DEATH = ("die", "dying", "dead", "death")
PHRASE = re.compile(r"[^,]+")
SUBJECT_VERB_OBJECT = re.compile(r"[^N^OLSZ]*([N^OLSZ])(?:[^V]*(V)(?:.*?([N^O])(?=V|$))?)?")
VERB_AND_NOUN = re.compile(r"V[^VN^]*[N^]*[N^]")
NOUN = re.compile(r"[N^]")


class Phrase(NamedTuple):
    words: list[str]  # In lower case.
    tags: str
    ending: str  # The punctuation after it.

    def join(self, name: str, *positions: int) -> list[str]:
        """The words at these positions as one feature, and a feature for each word class among them."""
        features = [" ".join([name, *[self.words[n] for n in positions]])]
        for slot, n in enumerate(positions):
            features += [
                f"{name} {slot}:{word_class}" for word_class in classes_of(self.words[n], self.tags[n])
            ]
        return features

    def is_a(self, position: int, word_class: str) -> bool:
        return word_class in classes_of(self.words[position], self.tags[position])


def phrases(words: list[str], tags: str) -> Iterator[Phrase]:
    for match in PHRASE.finditer(tags):
        start, end = match.span()
        yield Phrase(words[start:end], match[0], words[end] if end < len(words) else "")


def subject_verb_object(phrase: Phrase) -> list[str]:
    match = SUBJECT_VERB_OBJECT.match(phrase.tags)
    if not match or not match[2]:
        return []
    subject, verb, target = match.start(1), match.start(2), match.start(3)
    if target < 0:
        return phrase.join("sv", subject, verb)
    pairs = (
        phrase.join("sv", subject, verb)
        + phrase.join("so", subject, target)
        + phrase.join("vo", verb, target)
    )
    return pairs + phrase.join("svo", subject, verb, target)


def pronoun_last_noun(phrase: Phrase) -> list[str]:
    pronoun, noun = phrase.tags.replace("L", "O").find("O"), phrase.tags.replace("^", "N").rfind("N")
    return phrase.join("pronoun-noun", pronoun, noun) if min(pronoun, noun) >= 0 else []


def pro_drop(phrase: Phrase) -> list[str]:
    first = len(phrase.tags) - len(phrase.tags.lstrip("@~"))
    return ["pro-drop", *phrase.join("pro-drop", first)] if phrase.tags[first : first + 1] == "V" else []


def numeric_reference(phrase: Phrase) -> list[str]:
    if (number := phrase.tags.find("$")) < 0:
        return []
    deaths = any(word.startswith(DEATH) for word in phrase.words[number + 1 : number + 4])
    return ["number", "number died"] if deaths else ["number"]


def pronoun_last_verb(phrase: Phrase) -> list[str]:
    match, verb = SUBJECT_VERB_OBJECT.match(phrase.tags), phrase.tags.rfind("V")
    return phrase.join("noun-verb", match.start(1), verb) if match and verb >= 0 else []


def flu_noun_before_verb(phrase: Phrase) -> list[str]:
    nouns = NOUN.finditer(phrase.tags, 0, max(phrase.tags.find("V"), 0))
    return ["flu as subject" for noun in nouns if phrase.words[noun.start()] in FLU_WORDS]


def verb_and_noun(phrase: Phrase) -> list[str]:
    """The noun is the last of a compound: "shot" in "getting a flu shot"."""
    features = []
    for match in VERB_AND_NOUN.finditer(phrase.tags):
        verb, noun = match.start(), match.end() - 1
        features += phrase.join("verb-noun", verb, noun)
        if phrase.is_a(verb, "past"):
            features.append(f"past verb-noun {phrase.words[noun]}")
    return features


def flu_noun_or_adjective(phrase: Phrase) -> list[str]:
    """The ARK tag set calls a noun that modifies another a noun, so that case counts as an adjective too."""
    return [
        "flu as adjective" if phrase.tags[n] == "A" or phrase.tags[n + 1 : n + 2] == "N" else "flu as noun"
        for n, word in enumerate(phrase.words)
        if word in FLU_WORDS
    ]


def proper_noun_and_verb(phrase: Phrase) -> list[str]:
    name = phrase.tags.find("^V")
    return ["name-verb", *phrase.join("name-verb", name + 1)] if name >= 0 else []


def noun_in_question(phrase: Phrase) -> list[str]:
    marks = [mark for mark in "?!" if mark in phrase.ending]
    return [
        name
        for mark in marks
        for noun in NOUN.finditer(phrase.tags)
        for name in phrase.join(mark, noun.start())
    ]


TEMPLATES: dict[str, Callable[[Phrase], list[str]]] = {
    "subject, verb, object": subject_verb_object,
    "pronoun/last noun": pronoun_last_noun,
    "pro-drop": pro_drop,
    "numeric reference": numeric_reference,
    "pronoun/verb": pronoun_last_verb,
    "flu noun before verb": flu_noun_before_verb,
    "verb/noun": verb_and_noun,
    "flu noun or adjective": flu_noun_or_adjective,
    "proper noun/verb": proper_noun_and_verb,
    "noun in question": noun_in_question,
}

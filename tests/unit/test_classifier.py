import csv
import json
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from surveillance.classify import building
from surveillance.classify.borrowing import Material, build_borrowing
from surveillance.classify.english import PAPER_GROUPS, parse
from surveillance.classify.features import COLUMNS
from surveillance.classify.hashing import Names, hashed_matrix
from surveillance.classify.keywords import has_keyword
from surveillance.classify.lexicon import Lexicon
from surveillance.classify.measures import best_f1
from surveillance.classify.model import Classifier, shipped, verdicts
from surveillance.classify.parsing import Parsed
from surveillance.classify.recombination import recombine
from surveillance.classify.tagger import TAGS
from surveillance.classify.tokens import Tokens, tokenise
from surveillance.classify.versions import SHIPPED, shipped_error_rates, shipped_version
from surveillance.nowcast.worry import scare_days
from surveillance.readers.labels import Labelled, read_model_labels, read_tagged
from tests import made_up

TRAINING = Path(__file__).parents[2] / "training"
LABELS = {"en": "model-labels.csv", "fr": "model-labels-fr.csv", "de": "model-labels-de.csv"}


@pytest.mark.parametrize(
    ("group", "text", "tags", "feature"),
    [
        ("n-grams", "I have flu", "OVN", "i have flu"),
        ("word classes", "scared and worried", "A&A", "class concern 1"),
        ("word classes", "nasal spray", "AN", "class vaccination 0"),
        ("word classes", "coughed", "V", "class past 0"),
        ("stylometry", "flu :(", "NE", "style sad"),
        ("subject, verb, object", "my son has the flu", "DNVDN", "svo son has flu"),
        ("subject, verb, object", "my son has the flu", "DNVDN", "svo 0:others"),
        ("pronoun/last noun", "I worry that my son has flu", "OVPDNVN", "pronoun-noun i flu"),
        ("pro-drop", "Ugh . caught the flu", "!,VDN", "pro-drop caught"),
        ("numeric reference", "40 have died", "$VV", "number died"),
        ("pronoun/verb", "I had feared the flu", "OVVDN", "noun-verb i feared"),
        ("flu noun before verb", "the flu is here", "DNVR", "flu as subject"),
        ("verb/noun", "getting a flu shot", "VDNN", "verb-noun getting shot"),
        ("flu noun or adjective", "this flu hype", "DNN", "flu as adjective"),
        ("proper noun/verb", "Denmark has the flu", "^VDN", "name-verb 0:infection"),
        ("noun in question", "is flu coming ?", "VNV,", "? flu"),
    ],
)
def test_each_of_the_papers_features_fires(group, text, tags, feature):
    posts = Parsed(Tokens([["the"], text.split()]), np.array([TAGS.index(tag) for tag in f",D,,{tags},"]))
    found = hashed_matrix(PAPER_GROUPS[group](posts), 2, COLUMNS)
    assert found[:, [zlib.crc32(feature.encode()) % COLUMNS]].toarray().ravel().tolist() == [0, 1]


def test_joined_names_have_the_hash_of_the_joined_strings():
    firsts, seconds = ["", "flu", "fièvre", "x" * 200, "🤒"], ["shot", "", "é" * 150, "y" * 63, "z" * 64]
    joined = "a " + Names.of(firsts) + " " + Names.of(seconds)
    whole = [f"a {first} {second}".encode() for first, second in zip(firsts, seconds, strict=True)]
    assert joined.hashes.tolist() == [zlib.crc32(name) for name in whole]


def test_the_tagger_reads_a_post():
    posts = parse(tokenise(["@ann I think my son has the flu :("]), shipped().tagger)
    assert "".join(TAGS[tag] for tag in posts.tags[posts.tokens.real]) == "@OVDNVDNE"


def test_the_keyword_filter():
    texts = ["#FluSeason", "manflu", "H1N1?", "influenza", "fluent in fluids", "influence", ""]
    assert has_keyword(texts, "en").tolist() == [True] * 4 + [False] * 3
    assert has_keyword(["Enrhumée", "grippé", "du rhum", "s'agripper"], "fr").tolist() == [
        True,
        True,
        False,
        False,
    ]
    assert has_keyword(["Männergrippe", "erkältet", "Krippe", "Grip"], "de").tolist() == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("language", "text", "verdict"),
    [
        ("fr", "Je suis au lit avec la grippe depuis trois jours", "infection"),
        ("fr", "Ma fille a attrapé un gros rhume", "infection"),
        ("fr", "Je me suis fait vacciner contre la grippe ce matin", "awareness"),
        ("fr", "Grippe : l'épidémie s'étend à toutes les régions, selon Santé publique France", "unrelated"),
        ("de", "Ich liege seit drei Tagen mit Grippe im Bett", "infection"),
        ("de", "Ich bin total erkältet und habe Fieber", "infection"),
        ("de", "Ich habe mich heute gegen Grippe impfen lassen", "awareness"),
        ("de", "RKI: Zahl der Grippe-Fälle in Deutschland steigt https://example.org", "unrelated"),
    ],
)
def test_it_tells_them_apart_in_french_and_german(language, text, verdict):
    assert verdicts(shipped(language).probabilities([text])) == [verdict]


def test_it_tells_fact_from_fear():
    expected = {
        "Stuck in bed with the flu and I feel dreadful": "infection",
        "My daughter has the flu, poor thing": "infection",
        "I'm so scared of catching the flu, should I get the shot?": "awareness",
        "Officials report more flu deaths in the county https://example.org": "unrelated",
        "Lovely weather": "unrelated",
    }
    probabilities = shipped().probabilities(list(expected))
    assert verdicts(probabilities) == list(expected.values())
    assert probabilities[0, 2] > 0.5 > probabilities[1, 2]


@pytest.mark.parametrize("language", SHIPPED)
def test_odd_texts_get_an_answer_that_does_not_depend_on_the_batch(language):
    texts = ["", " ", "😷🤒", "インフルエンザ", "influenza " * 100_000, "\0", "I have influenza"]
    model = shipped(language)
    together = model.probabilities(texts)
    assert ((together >= 0) & (together <= 1)).all()
    assert together == pytest.approx(np.vstack([model.probabilities([text]) for text in texts]))
    assert model.probabilities([]).shape == (0, 3)


@pytest.mark.parametrize("language", SHIPPED)
def test_a_shipped_model_is_small_only_arrays_and_has_its_error_rates(language):
    assert len(SHIPPED[language].read_bytes()) <= 10_000_000
    with zipfile.ZipFile(str(SHIPPED[language])) as archive:
        assert all(name.endswith(".npy") for name in archive.namelist())
    again = Classifier.from_bytes(shipped(language).to_bytes())
    assert (again.probabilities(["an influenza"]) == shipped(language).probabilities(["an influenza"])).all()
    assert len(shipped_error_rates()[shipped_version(language)]) == 3


def test_english_keeps_the_probabilities_of_its_release():
    texts = ["@ann My son's had #flu for 3 days, 2 dead?! :(", "Getting a flu shot. Denmark has swine flu"]
    released = [[0.935753, 0.930068, 0.430233], [0.48334, 0.387081, 0.513886]]
    assert shipped().probabilities(texts) == pytest.approx(np.array(released), abs=1e-5)


def test_best_and_staged_f1_by_hand():
    labels = np.array([[1, 1, np.nan], [1, 0, np.nan], [1, 1, np.nan], [0, np.nan, np.nan]])
    scores = np.array([[1, 0.9, 0], [1, 0.8, 0], [1, 0.7, 0], [1, 0.95, 0]])
    assert best_f1(labels, scores) == pytest.approx(
        {"related": 6 / 7, "infection": 0.8, "staged infection": 2 / 3}
    )


def test_an_epidemic_is_no_scare_but_talk_without_illness_is():
    infection = np.r_[np.full(60, 20.0), np.linspace(20, 200, 20), np.full(20, 20)]
    talk = np.r_[infection[:90], np.full(10, 400)]
    classes = np.c_[infection + talk, infection + talk, infection, infection, talk, infection]
    signal = replace(made_up.signal(np.ones(100)), classes=classes)
    assert np.flatnonzero(scare_days(signal)).tolist() == list(range(90, 100))


@pytest.mark.parametrize("name", LABELS.values())
def test_500_labelled_posts_are_kept_apart(name):
    rows = list(csv.DictReader((TRAINING / name).read_text().splitlines()))
    assert len({row["id"] for row in rows}) == len(rows)
    assert sum(row["use"] == "test" for row in rows) == 500


def test_the_tagger_on_other_ark_tweets(real_data):
    assert (
        shipped().tagger.accuracy(read_tagged((real_data / "labels/ark-pos-daily547.conll").read_bytes()))
        > 0.88
    )


def posts(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.mark.parametrize(
    ("language", "files", "least"), [("en", "us-*", 0.85), ("fr", "fr-*", 0.85), ("de", "de-*", 0.85)]
)
def test_agreement_with_the_labels_kept_apart_does_not_fall(real_data, language, files, least):
    texts = {
        post["id"]: post["text"] for path in real_data.glob(f"posts/{files}.jsonl") for post in posts(path)
    }
    kept_apart = read_model_labels((TRAINING / LABELS[language]).read_bytes(), texts, "test")
    truth, said = (
        kept_apart.labels[:, 1] == 1,
        np.array(verdicts(shipped(language).probabilities(kept_apart.texts))) == "infection",
    )
    assert 2 * (truth & said).sum() / (truth.sum() + said.sum()) >= least


def test_headlines_are_seldom_infections(real_data):
    texts = [post["text"] for post in posts(real_data / "posts/health-news-tweets.jsonl")]
    assert verdicts(shipped().probabilities(texts)).count("infection") <= 0.03 * len(texts)


def test_made_up_posts_are_new_repeatable_and_about_flu():
    own, others = (
        ["I think I have the flu today", "Swine flu shuts two more schools"],
        ["Get your flu shot now"],
    )
    made = recombine(own, others, 30, keyword="flu", max_words=31)
    assert made == recombine(own, others, 30, keyword="flu", max_words=31)
    assert "I think I have the flu shuts two more schools" in made
    assert has_keyword(made, "en").all()
    assert len(set(made) - {*own, *others}) > 10


def test_the_small_model_learns_what_only_its_teacher_knows(monkeypatch):
    class Teacher:
        def fit(self, texts, labels):
            assert len(texts) == len(labels)

        def probabilities(self, texts):
            return np.array([[0.99, 0.99 if "zebra" in text else 0.01, 0.5] for text in texts])

    def labelled(opening):
        posts = {
            f"{opening} flu {word} {n}": (1, word == "bed", n % 2)
            for word in ("bed", "jab")
            for n in range(9)
        }
        return Labelled.of(
            posts | {f"{opening} flu {word} news": (0, None, None) for word in ("zebra", "yak")}
        )

    monkeypatch.setattr(building, "train_topics", lambda texts: None)
    unlabelled = [f"new flu {word} {n}" for word in ("zebra", "yak") for n in range(40)]
    tagged = [(["I", "have", "flu"], "OVN")]
    model = building.build(labelled("old"), labelled("new"), unlabelled, tagged, Teacher())
    zebra, yak = model.probabilities(["new flu zebra", "new flu yak"])[:, 1]
    assert zebra > 0.8 > 0.2 > yak


def test_labels_in_one_language_teach_another_through_its_word_classes():
    """The second language's own labels say nothing about the difference."""

    def material(ill, jab, answers):
        posts = {
            f"influenza {word} {n}": (1, answer(n), n % 2)
            for word, answer in zip((ill, jab), answers, strict=True)
            for n in range(40)
        }
        return Material(Lexicon.of({"sickbed": [ill], "vaccine": [f"{jab[:3]}*"]}), Labelled.of(posts))

    materials = {
        "en": material("bed", "jab", (lambda n: 1, lambda n: 0)),
        "de": material("bett", "impfung", (lambda n: n // 4 % 2, lambda n: n // 4 % 2)),
    }
    model, held_out = build_borrowing("de", materials)
    in_bed, vaccinated = model.probabilities(["influenza bett", "influenza impfung"])[:, 1]
    assert in_bed > vaccinated + 0.05
    assert held_out.shape == (80, 3)

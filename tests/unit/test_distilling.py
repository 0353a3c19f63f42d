from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from surveillance.classify.borrowing import Material, build_borrowing
from surveillance.classify.distilling import School
from surveillance.classify.features import COLUMNS
from surveillance.classify.learning import update
from surveillance.classify.lexicon import Lexicon
from surveillance.classify.model import Classifier
from surveillance.classify.network import Network, word_features
from surveillance.classify.tokens import tokenise
from surveillance.readers.labels import Labelled

LEXICON = Lexicon.of({"sickbed": ["bett"]})
WORD_FEATURES = word_features(tokenise(["a"]), LEXICON, "de").shape[1]
SICKBED = -4  # The last features are the classes, the keyword and two of case.


def bed_network():
    """Each direction has one state, which moves halfway to tanh(1) at "Bett" and halfway to 0 otherwise."""
    embedding = np.zeros((WORD_FEATURES, 1))
    embedding[SICKBED] = 1
    parts = Network(
        embedding=embedding,
        from_word=np.array([[[0, 0, 1]]] * 2),
        word_bias=np.zeros((2, 3)),
        from_state=np.zeros((2, 1, 3)),
        state_bias=np.zeros((2, 3)),
        hidden=np.eye(2),
        hidden_bias=np.zeros(2),
        output=np.array([[1, 1, 0], [0, 1, 1]]),
        output_bias=np.zeros(3),
    )
    return Network(*(part.astype(np.float32) for part in parts))


def bed_classifier():
    return Classifier("de", np.zeros((COLUMNS, 3)), np.zeros(3), lexicon=LEXICON, network=bed_network())


def test_the_network_by_hand():
    logits = bed_network().logits(tokenise(["im Bett", "", "Bett ja Bett nein", "Bett Bett"]), LEXICON, "de")
    highest_states = np.tanh(1) * np.array([1 / 2, 0, 5 / 8, 3 / 4])
    assert logits == pytest.approx(np.outer(highest_states, [1, 2, 1]), abs=1e-6)


def test_the_network_is_stored_and_outlasts_retraining():
    labelled = Labelled.of({f"influenza {n}": (1, n % 2, None) for n in range(8)})
    retrained, _ = update(bed_classifier(), labelled)
    stored = Classifier.from_bytes(retrained.to_bytes())
    assert stored.probabilities(["Grippe Bett"])[0, 2] == pytest.approx(expit(np.tanh(1) / 2))


def test_the_calibration_applies_to_the_network_too():
    posts = {f"Grippe {'Bett' if n % 3 else 'Bus'} {n}": (1, n % 3 > 0, n % 2) for n in range(60)}
    materials = {"de": Material(LEXICON, Labelled.of(posts))}
    model, held_out = build_borrowing("de", materials, taught=lambda language, fold: bed_network())
    assert model.probabilities(list(posts))[:, 1] == pytest.approx(held_out[:, 1], abs=0.02)
    with_it, without = (m.probabilities(["Grippe Bett"]) for m in (model, replace(model, network=None)))
    assert with_it[0, 1] > without[0, 1]


def test_no_held_out_post_reaches_the_teacher_or_the_network():
    class Teacher:
        seen = ()

        def fit(self, texts, labels, passes=1):
            assert len(texts) == len(labels)
            self.seen = (*self.seen, *texts)

        def probabilities(self, texts):
            read_by_teacher.append(" ".join(self.seen).split())
            return np.full((len(texts), 3), 0.25)

    class Translator:
        def translate(self, texts, language):
            return [text.replace("flu", "Grippe") for text in texts]

    def train(tokens, labels, weights, lexicon, language):
        assert tokens.size == len(labels)
        assert weights[0].tolist() == [1, 0, 0]
        assert weights[-1].tolist() == [1, 0.25, 0.25]
        return set(tokens.spellings)

    german = Labelled.of({f"eine Grippe post{n} . Sonst nichts": (0, None, None) for n in range(8)})
    materials = {
        "en": Material(LEXICON, Labelled.of({"flu tweet": (1, 1, 1)})),
        "de": Material(LEXICON, german, written=Labelled.of({"Grippe erfunden": (1, 1, 1)})),
    }
    read_by_teacher = []
    school = School(materials, ["flu tweet"], Teacher(), Translator(), train)
    assert {"post1", "post5"} <= school.network("de", None)
    read_by_network = school.network("de", 1)
    for words in (read_by_network, set(read_by_teacher[-1])):
        assert {"post0", "post2", "tweet", "erfunden"} <= words
        assert not {"post1", "post5"} & words


def test_numpy_gives_what_pytorch_trained():
    pytest.importorskip("torch", reason="Only building a classifier needs PyTorch")
    from surveillance.classify.pupil import Pupil

    tokens = tokenise(["Ich liege mit Grippe im Bett", "", "Grippe !"])
    pupil = Pupil(word_features(tokens, LEXICON, "de"), stages=3)
    in_pytorch = pupil.logits(tokens, np.arange(tokens.size), dropout=0).detach().cpu().numpy()
    assert pupil.network().logits(tokens, LEXICON, "de") == pytest.approx(in_pytorch, abs=1e-4)

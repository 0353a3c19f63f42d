import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np

from surveillance.arrays import Floats
from surveillance.classify import building
from surveillance.classify.borrowing import Material, build_borrowing
from surveillance.classify.distilling import School
from surveillance.classify.error_rates import ErrorRates, measure
from surveillance.classify.keywords import has_keyword
from surveillance.classify.lexicon import Lexicon
from surveillance.classify.measures import calibration_error
from surveillance.classify.model import Classifier, verdicts
from surveillance.classify.versions import ERROR_RATES, SHIPPED, version_of
from surveillance.errors import Refusal
from surveillance.management.base import SiteCommand, read_limited
from surveillance.readers.labels import (
    Labelled,
    read_labels,
    read_model_labels,
    read_tagged,
    read_word_classes,
    text_records,
)
from surveillance.readers.posts.lines import text_lines
from surveillance.text.language import ENGLISH


def _load_teacher(name: str, language: str) -> building.Teacher:
    try:
        from surveillance.classify.teacher import FOR_ENGLISH, MULTILINGUAL, Teacher
    except ImportError:
        raise Refusal("A teacher needs PyTorch and Transformers: pip install '.[teacher]'") from None
    return Teacher(name, FOR_ENGLISH if language == ENGLISH else MULTILINGUAL)


def _open_school(
    materials: dict[str, Material], english_posts: list[str], teacher: building.Teacher, translator: str
) -> School:
    """The imports need what the teacher does."""
    from surveillance.classify.pupil import train_network
    from surveillance.classify.translator import Translator

    return School(materials, english_posts, teacher, Translator(translator), train_network)


def _read_texts(path: Path) -> dict[str, str]:
    with path.open("rb") as stream:
        return {record["id"]: record["text"] for _, record in text_records(text_lines(stream))}


class Training:
    """The English label file, the files that lie beside it, and the texts that they refer to."""

    def __init__(self, labels: Path, texts: list[Path]) -> None:
        self._labels = labels
        self._files = [_read_texts(path) for path in texts]
        self.texts = {key: text for file in self._files for key, text in file.items()}

    def english_posts(self) -> list[str]:
        """All of each file that has English labels, but for the posts that are kept apart."""
        labelled = set(self.labelled(ENGLISH, "train").texts)
        files = [file.values() for file in self._files if not labelled.isdisjoint(file.values())]
        return sorted(set().union(*files) - set(self.labelled(ENGLISH, "test").texts))

    def labelled(self, language: str, use: str) -> Labelled:
        path = (
            self._labels if language == ENGLISH else self._labels.with_stem(f"{self._labels.stem}-{language}")
        )
        return read_model_labels(read_limited(path), self.texts, use)

    def material(self, language: str) -> Material:
        classes = read_word_classes(read_limited(self._labels.with_name(f"word-classes-{language}.txt")))
        written = self._labels.with_name(f"written-posts-{language}.jsonl")
        return Material(
            lexicon=Lexicon.of(classes),
            labelled=self.labelled(language, "train"),
            written=Labelled.of(read_labels(read_limited(written)) if written.exists() else {}),
        )


def _note_error_rates(output: Path, rates: ErrorRates) -> None:
    path = output.with_name(ERROR_RATES)
    by_version = json.loads(path.read_bytes()) if path.exists() else {}
    by_version[version_of(output.read_bytes())] = rates
    lines = ",\n".join(f'  "{version}": {json.dumps(rates)}' for version, rates in by_version.items())
    path.write_text(f"{{\n{lines}\n}}\n", "utf-8")


class Command(SiteCommand):
    help = "Rebuilds a model that ships in the package. docs/model-card.md names its inputs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--language", default=ENGLISH, type=str.lower, choices=list(SHIPPED))
        parser.add_argument(
            "--labels",
            type=Path,
            required=True,
            help="the English CSV of id, label and use. Other labels, posts and word classes lie beside it",
        )
        parser.add_argument("--texts", type=Path, nargs="+", required=True, help="JSON Lines: id, text")
        parser.add_argument("--output", type=Path, required=True, help=f"{ERROR_RATES} is kept beside it")
        parser.add_argument(
            "--teacher", metavar="MODEL", help="a transformer to distil, by hub name or folder"
        )
        english = parser.add_argument_group("for English")
        english.add_argument("--published", type=Path, help="JSON Lines: text, related, infection, self")
        english.add_argument("--tagged", type=Path, help="part-of-speech tagged posts")
        others = parser.add_argument_group("for French and German")
        others.add_argument(
            "--translator",
            metavar="MODEL",
            default="google-t5/t5-small",
            help="the T5 model that translates the English posts for the teacher (default: %(default)s)",
        )

    def handle(self, *, language: str, labels: Path, texts: list[Path], output: Path, **options: Any) -> None:
        training = Training(labels, texts)
        kept_apart = training.labelled(language, "test")
        self.progress("Training")
        if language == ENGLISH:
            model, rates = self.english(training, **options)
        else:
            model, rates = self.borrowing(training, language, **options)
        output.write_bytes(model.to_bytes())
        _note_error_rates(output, rates)
        probabilities = Classifier.from_bytes(output.read_bytes()).probabilities(kept_apart.texts)
        self.report(f"On the {len(kept_apart.texts)} posts kept apart", kept_apart, probabilities)

    def english(
        self,
        training: Training,
        *,
        published: Path | None,
        tagged: Path | None,
        teacher: str | None,
        **_: Any,
    ) -> tuple[Classifier, ErrorRates]:
        if not (published and tagged):
            raise Refusal("The English model needs --published and --tagged.")
        of_2009, recent = (
            Labelled.of(read_labels(read_limited(published))),
            training.labelled(ENGLISH, "train"),
        )
        unlabelled = training.english_posts()
        model = building.build(
            of_2009,
            recent,
            unlabelled,
            read_tagged(read_limited(tagged)),
            _load_teacher(teacher, ENGLISH) if teacher else None,
        )
        return model, building.error_rates(model, of_2009, recent, unlabelled)

    def borrowing(
        self, training: Training, language: str, *, teacher: str | None, translator: str, **_: Any
    ) -> tuple[Classifier, ErrorRates]:
        materials = {code: training.material(code) for code in SHIPPED}
        taught = None
        if teacher:
            loaded = _load_teacher(teacher, language)
            taught = _open_school(materials, training.english_posts(), loaded, translator).network
        model, held_out = build_borrowing(language, materials, taught)
        own = materials[language].labelled
        read = has_keyword(own.texts, language)
        held_out[~read, 0] = 0
        self.report("By cross-validation", own, held_out)
        return model, measure(own.labels[read], held_out[read])

    def report(self, where: str, labelled: Labelled, probabilities: Floats) -> None:
        truth, said = labelled.labels[:, 1] == 1, np.array(verdicts(probabilities)) == "infection"
        error = calibration_error(truth * 1.0, probabilities[:, 0] * probabilities[:, 1])
        f1 = 2 * (truth & said).sum() / (truth.sum() + said.sum())
        self.say(
            f"{where}, the verdict infection has F1 {f1:.3f}, "
            f"precision {truth[said].mean():.3f} and recall {said[truth].mean():.3f}. "
            f"Its calibration error is {error:.3f}."
        )

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np

from surveillance.classify.building import Teacher, build
from surveillance.classify.measures import calibration_error
from surveillance.classify.model import Classifier, verdicts
from surveillance.errors import Refusal
from surveillance.management.base import SiteCommand, read_limited
from surveillance.readers.labels import Labelled, read_labels, read_model_labels, read_tagged, text_records
from surveillance.readers.posts.lines import text_lines


def _load_teacher(name: str) -> Teacher:
    try:
        from surveillance.classify import teacher
    except ImportError:
        raise Refusal("A teacher needs PyTorch and Transformers: pip install '.[teacher]'") from None
    return teacher.Teacher(name)


class Command(SiteCommand):
    help = "Rebuilds the English model that ships in the package. docs/model-card.md names its inputs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--published", type=Path, required=True, help="JSON Lines: text, related, infection, self"
        )
        parser.add_argument("--labels", type=Path, required=True, help="CSV: id, label, use")
        parser.add_argument("--texts", type=Path, nargs="+", required=True, help="JSON Lines: id, text")
        parser.add_argument("--tagged", type=Path, required=True, help="part-of-speech tagged posts")
        parser.add_argument(
            "--teacher", metavar="MODEL", help="a transformer to distil, by hub name or folder"
        )
        parser.add_argument("--output", type=Path, required=True)

    def handle(
        self,
        *,
        published: Path,
        labels: Path,
        texts: list[Path],
        tagged: Path,
        teacher: str | None,
        output: Path,
        **_: Any,
    ) -> None:
        by_id: dict[str, str] = {}
        for path in texts:
            with path.open("rb") as stream:
                by_id |= {record["id"]: record["text"] for _, record in text_records(text_lines(stream))}
        recent, kept_apart = (
            read_model_labels(read_limited(labels), by_id, use) for use in ("train", "test")
        )
        unlabelled = list(set(by_id.values()) - set(kept_apart.texts))
        self.progress("Training")
        model = build(
            Labelled.of(read_labels(read_limited(published))),
            recent,
            unlabelled,
            read_tagged(read_limited(tagged)),
            _load_teacher(teacher) if teacher else None,
        )
        output.write_bytes(model.to_bytes())
        probabilities = Classifier.from_bytes(output.read_bytes()).probabilities(kept_apart.texts)
        truth, said = kept_apart.labels[:, 1] == 1, np.array(verdicts(probabilities)) == "infection"
        error = calibration_error(truth * 1.0, probabilities[:, 0] * probabilities[:, 1])
        f1 = 2 * (truth & said).sum() / (truth.sum() + said.sum())
        self.say(
            f"On the {len(truth)} posts kept apart, the verdict infection has F1 {f1:.3f}, "
            f"precision {truth[said].mean():.3f} and recall {said[truth].mean():.3f}. "
            f"Its calibration error is {error:.3f}."
        )

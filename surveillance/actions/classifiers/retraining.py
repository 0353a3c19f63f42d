"""Retrains a language's classifier on the site's labels, and puts the result to use or aside."""

import numpy as np

from surveillance.actions.classifiers.labelling import judged_posts, site_labels
from surveillance.actions.classifiers.loading import classifier_in_use
from surveillance.arrays import Floats
from surveillance.classify.error_rates import ErrorRates, measure, pooled, usable
from surveillance.classify.keywords import has_keyword
from surveillance.classify.learning import learn, update
from surveillance.classify.measures import best_f1
from surveillance.classify.model import Classifier, shipped
from surveillance.classify.versions import SHIPPED, shipped_error_rates, shipped_version, version_of
from surveillance.errors import Refusal, describe
from surveillance.models import TrainedClassifier
from surveillance.models.site import sole_writer
from surveillance.readers.labels import Labelled, check_classes

Status = TrainedClassifier.Status


def start_retraining(language: str) -> TrainedClassifier:
    check_classes(site_labels(language))
    return TrainedClassifier.objects.create(language=language)


def retrain(candidate: TrainedClassifier) -> None:
    """Always from the shipped model and all the site's labels, so that deleting bad labels undoes them."""
    if candidate.status != Status.TRAINING:
        return
    try:
        language = candidate.language
        labelled = site_labels(language)
        check_classes(labelled)
        in_use = classifier_in_use(language)
        old = best_f1(labelled.labels, in_use.probabilities(labelled.texts)) if in_use else {}
        model, held_out = (
            update(shipped(language), labelled) if language in SHIPPED else learn(language, labelled)
        )
        new = best_f1(labelled.labels, held_out)
        candidate.content = model.to_bytes()
        candidate.error_rates = _error_rates(model, labelled, held_out)
        candidate.version = version_of(candidate.content)
        candidate.scores = [[task, old.get(task), score] for task, score in new.items()]
        candidate.posts = len(labelled.texts)
        candidate.status = Status.CANDIDATE
    except Exception as error:
        candidate.status = Status.FAILED
        candidate.error = describe(error)
        raise
    finally:
        candidate.save()


def _error_rates(model: Classifier, labelled: Labelled, held_out: Floats) -> ErrorRates:
    """A shipped model's own labels count too. Posts that were picked for being hard would mislead."""
    counted = has_keyword(labelled.texts, model.language)
    if model.language in SHIPPED:
        judged = judged_posts(model.language)
        counted = counted & np.array([text not in judged for text in labelled.texts])
    rates = measure(labelled.labels[counted], held_out[counted])
    if model.language in SHIPPED:
        rates = pooled(rates, shipped_error_rates()[shipped_version(model.language)])
    return usable({name: tallies for name, tallies in rates.items() if name not in model.uncounted})


def adopt(candidate: TrainedClassifier) -> None:
    """Stored posts are classified again at the next recount."""
    with sole_writer():
        rows = TrainedClassifier.objects.filter(language=candidate.language)
        trained = rows.filter(status__in=[Status.CANDIDATE, Status.DISCARDED], posts__gt=0)
        if not trained.filter(pk=candidate.pk).exists():
            raise Refusal(f"{candidate} is not waiting to be adopted.")
        rows.filter(status=Status.IN_USE).update(status=Status.DISCARDED)
        rows.filter(pk=candidate.pk).update(status=Status.IN_USE)


def discard(candidate: TrainedClassifier) -> None:
    """Discarding the one in use goes back to the shipped model, or to none."""
    with sole_writer():
        TrainedClassifier.objects.filter(pk=candidate.pk).update(status=Status.DISCARDED)

"""Labels from analysts: posts to judge, and uploaded files."""

import hashlib
from itertools import compress, islice

import numpy as np
from django.contrib.auth.models import User

from surveillance.actions.classifiers.loading import classifier_in_use
from surveillance.actions.posts.markers import check_language
from surveillance.classify.keywords import has_keyword
from surveillance.errors import printable
from surveillance.models import LabelFile, Location, Post, PostLabel
from surveillance.readers.labels import MEANINGS, Labelled, check_classes, read_labels

# The least certain are picked from this many posts with a keyword.
CANDIDATES = 400
READ_AT_ONCE = 20_000


def _candidates(language: str) -> dict[str, int]:
    """The ids of the latest unlabelled posts with a keyword. By text, so that copies are judged once."""
    locations = Location.objects.filter(region__language=language)
    posts = Post.objects.filter(location__in=locations, text__isnull=False).order_by("-pk")
    labelled = set(PostLabel.objects.values_list("post__text", flat=True))
    found: dict[str, int] = {}
    older = posts
    while len(found) < CANDIDATES and (rows := list(older.values_list("text", "pk")[:READ_AT_ONCE])):
        about_flu = compress(rows, has_keyword([text or "" for text, _ in rows], language))
        found |= {text: pk for text, pk in about_flu if text and text not in labelled}
        older = posts.filter(pk__lt=rows[-1][1])
    return dict(islice(found.items(), CANDIDATES))


def least_certain(language: str, count: int) -> list[tuple[int, str]]:
    """Ids and texts of unlabelled posts. Without a classifier, simply the latest with a keyword."""
    ids = _candidates(language)
    texts = list(ids)
    if classifier := classifier_in_use(language):
        related, infection, _ = np.nan_to_num(classifier.probabilities(texts), nan=1).T
        certainty = np.abs(related * infection - 0.5)
        texts = [texts[n] for n in np.argsort(certainty, kind="stable")]
    return [(ids[text], text) for text in texts[:count]]


def label_post(post: Post, meaning: str, user: User) -> None:
    """`meaning` is a key of MEANINGS, or "unsure", which only takes the post out of the queue."""
    labels = dict(zip(("related", "infection", "about_self"), MEANINGS.get(meaning, [None] * 3), strict=True))
    PostLabel.objects.update_or_create(post=post, defaults={**labels, "labelled_by": user})


def add_label_file(*, name: str, content: bytes, language: str) -> LabelFile:
    check_language(language)
    posts = read_labels(content)
    check_classes(Labelled.of(posts))
    return LabelFile.objects.get_or_create(
        language=language,
        checksum=hashlib.sha256(content).hexdigest(),
        defaults={"name": printable(name)[-255:], "content": content, "posts": len(posts)},
    )[0]


def site_labels(language: str) -> Labelled:
    posts: dict[str, tuple[bool | None, ...]] = {}
    for file in LabelFile.objects.filter(language=language).order_by("pk"):
        posts |= read_labels(bytes(file.content))
    return Labelled.of(posts | judged_posts(language))


def judged_posts(language: str) -> dict[str, tuple[bool | None, ...]]:
    judged = PostLabel.objects.filter(post__location__region__language=language, related__isnull=False)
    rows = judged.order_by("pk").values_list("post__text", "related", "infection", "about_self")
    return {text: tuple(labels) for text, *labels in rows if text}

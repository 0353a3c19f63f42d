"""Which posts contain which markers. A marker counts once per post."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from surveillance.arrays import Ints
from surveillance.text.tokens import Stemmed, Texts, stem_texts

# A phrase that needs a stop word, such as "off work", is stored in quotes and matched word for word.
QUOTE = '"'


def marker_for(phrase: str, language: str) -> str:
    """Empty where nothing would be left of it."""
    stems = stem_texts([phrase], language).in_order()
    words = stem_texts([phrase], language, every_word=True).in_order()
    needs_its_stop_words = len(words) > max(len(stems), 1)
    return f"{QUOTE}{' '.join(words)}{QUOTE}" if needs_its_stop_words else " ".join(stems)


def find_markers(texts: Texts, stemmed: Stemmed, language: str, markers: Sequence[str]) -> csr_array:
    """A matrix [posts, markers] of ones."""
    found = presence(stemmed, markers)
    if not any(marker.startswith(QUOTE) for marker in markers):
        return found
    # The other markers give way to a bare quote, which no post holds as a word.
    quoted = [marker.strip(QUOTE) if marker.startswith(QUOTE) else QUOTE for marker in markers]
    return found + presence(stem_texts(texts, language, every_word=True), quoted)


def presence(batch: Stemmed, markers: Sequence[str]) -> csr_array:
    """A matrix [posts, markers] of ones. A marker is a stem, or a phrase of stems joined by spaces."""
    place = {stem: n for n, stem in enumerate(batch.vocabulary)}
    marker_of = np.full(len(place), -1)
    posts = []
    columns = []
    for column, marker in enumerate(markers):
        if marker in place:
            marker_of[place[marker]] = column
        elif " " in marker and all(stem in place for stem in marker.split()):
            posts.append(_posts_with_phrase(batch, [place[stem] for stem in marker.split()]))
            columns.append(np.full(len(posts[-1]), column))
    found = marker_of[batch.stems]
    rows = np.concatenate([*posts, batch.texts[found >= 0]])
    cells = rows, np.concatenate([*columns, found[found >= 0]])
    matrix = csr_array((np.ones(len(rows), np.int64), cells), shape=(batch.size, len(markers)))
    matrix.data[:] = 1
    return matrix


def _posts_with_phrase(batch: Stemmed, phrase: list[int]) -> Ints:
    starts = np.flatnonzero(batch.stems[: max(len(batch.stems) - len(phrase) + 1, 0)] == phrase[0])
    for offset, stem in enumerate(phrase[1:], 1):
        same_post = batch.texts[starts + offset] == batch.texts[starts]
        starts = starts[same_post & (batch.stems[starts + offset] == stem)]
    return batch.texts[starts]

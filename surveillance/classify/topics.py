"""A topic model in the role of ATAM (Paul and Dredze 2011): flu posts by topic, learned without labels."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from surveillance.arrays import Floats, Mask
from surveillance.text.counting import presence
from surveillance.text.language import ENGLISH
from surveillance.text.tokens import Texts, stem_texts

PRIOR = 0.1
STEPS = 10


@dataclass(frozen=True)
class Topics:
    stems: list[str]
    weights: Floats  # [topics, stems]. Each row sums to 1.
    of_illness: Mask  # The topics that are about being ill.

    def about_illness(self, texts: Texts) -> Mask:
        """Whether most of each post belongs to those topics."""
        words = presence(stem_texts(texts, ENGLISH), self.stems).tocoo()
        mixture = np.ones((len(texts), len(self.weights)))
        for _ in range(STEPS):
            likelihood = (mixture[words.row] * self.weights.T[words.col]).sum(1)
            shares = csr_array((1 / likelihood, (words.row, words.col)), shape=words.shape)
            mixture = PRIOR + mixture * (shares @ self.weights.T)
        found: Mask = (mixture - PRIOR) @ np.where(self.of_illness, 1, -1) > 0
        return found

"""Trains the small network of `network.py` with PyTorch, which is not needed to run it."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array

from surveillance.arrays import Floats, Ints
from surveillance.classify.lexicon import Lexicon
from surveillance.classify.network import BACKWARDS, FORWARDS, Network, places_at, word_features
from surveillance.classify.tokens import Tokens

WORD_SIZE = 48
STATE_SIZE = 48
MAX_STEPS = 80  # In training. Nearly every post of 300 characters fits.
PASSES = 5
BATCH = 512
LEARNING_RATE = 8e-3
WARM_UP = 0.1
WEIGHT_DECAY = 0.05
DROPOUT = 0.2
FIRST_SPREAD = 0.1


def train_network(
    tokens: Tokens, labels: Floats, weights: Floats, lexicon: Lexicon, language: str
) -> Network:
    """`labels` may be probabilities. `weights` has one for each label, and is 0 where that is NaN."""
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    pupil = Pupil(word_features(tokens, lexicon, language), stages=labels.shape[1])
    batches = [
        posts
        for _ in range(PASSES)
        for posts in np.array_split(random.permutation(tokens.size), tokens.size // BATCH + 1)
    ]
    optimiser = torch.optim.AdamW(pupil.layers.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, len(batches), pct_start=WARM_UP)
    targets = np.nan_to_num(labels).astype(np.float32)
    for posts in batches:
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            pupil.logits(tokens, posts, dropout=DROPOUT),
            pupil.tensor(targets[posts]),
            weight=pupil.tensor(weights[posts].astype(np.float32)),
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return pupil.network()


class Pupil:
    def __init__(self, features: csr_array, stages: int) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._features = features
        self._embedding = torch.nn.EmbeddingBag(features.shape[1], WORD_SIZE, mode="sum")
        torch.nn.init.normal_(self._embedding.weight, std=FIRST_SPREAD)
        self._readers = [torch.nn.GRU(WORD_SIZE, STATE_SIZE, batch_first=True) for _ in (FORWARDS, BACKWARDS)]
        self._hidden = torch.nn.Linear(2 * STATE_SIZE, 2 * STATE_SIZE)
        self._output = torch.nn.Linear(2 * STATE_SIZE, stages)
        self.layers = torch.nn.ModuleList([self._embedding, *self._readers, self._hidden, self._output])
        self.layers.to(self._device)

    def tensor(self, array: Any) -> Any:
        return torch.from_numpy(array).to(self._device)

    def logits(self, tokens: Tokens, posts: Ints, dropout: float) -> Any:
        lengths = tokens.lengths[posts, None]
        steps = np.arange(min(lengths.max(), MAX_STEPS))
        # A post that has ended stays at the empty token beside it.
        taken = np.minimum(steps, lengths)
        places = [places_at(tokens, posts[:, None], taken, direction) for direction in (FORWARDS, BACKWARDS)]
        words = torch.nn.functional.dropout(self._words(tokens.numbers[np.stack(places)]), dropout)
        ended = self.tensor(steps >= lengths)[..., None]
        summaries = [
            reader(in_order)[0].masked_fill(ended, -1).amax(1)
            for reader, in_order in zip(self._readers, words, strict=True)
        ]
        return self._output(self._hidden(torch.hstack(summaries)).relu())

    def _words(self, spellings: Ints) -> Any:
        distinct, which = np.unique(spellings, return_inverse=True)
        rows = self._features[distinct]
        vectors = self._embedding(*map(self.tensor, (rows.indices, rows.indptr[:-1], rows.data)))
        return torch.nn.functional.embedding(self.tensor(which), vectors)

    def network(self) -> Network:
        def array(tensor: Any) -> Any:
            return tensor.detach().cpu().numpy()

        return Network(
            embedding=array(self._embedding.weight),
            from_word=np.stack([array(reader.weight_ih_l0).T for reader in self._readers]),
            word_bias=np.stack([array(reader.bias_ih_l0) for reader in self._readers]),
            from_state=np.stack([array(reader.weight_hh_l0).T for reader in self._readers]),
            state_bias=np.stack([array(reader.bias_hh_l0) for reader in self._readers]),
            hidden=array(self._hidden.weight).T,
            hidden_bias=array(self._hidden.bias),
            output=array(self._output.weight).T,
            output_bias=array(self._output.bias),
        )

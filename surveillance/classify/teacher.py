"""A pretrained transformer, fine-tuned to label posts for the small model while that is built."""

import html
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from surveillance.arrays import Floats
from surveillance.text.tokens import MASKED_HANDLE, MASKED_LINK, mask

BATCH = 32
READING_BATCH = 256
FROZEN_LAYERS = 3
WARM_UP = 0.1


class Settings(NamedTuple):
    max_tokens: int
    learning_rate: float
    longest_gradient: float


FOR_ENGLISH = Settings(max_tokens=64, learning_rate=6e-5, longest_gradient=math.inf)
# Bluesky's posts are longer, and several passes over few labels need smaller steps.
MULTILINGUAL = Settings(max_tokens=112, learning_rate=4e-5, longest_gradient=1)


class Teacher:
    def __init__(self, name: str, settings: Settings) -> None:
        """`name` is that of a BERT-like model on the Hugging Face hub, or a folder."""
        torch.manual_seed(0)
        self._settings = settings
        self._random = np.random.default_rng(0)
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._tokeniser = AutoTokenizer.from_pretrained(name)
        self._encoder = AutoModel.from_pretrained(name).to(self._device)
        self._encoder.embeddings.requires_grad_(False)
        self._encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        self._head = torch.nn.Linear(self._encoder.config.hidden_size, 4).to(self._device)

    def fit(self, texts: Sequence[str], labels: Floats, passes: int = 1) -> None:
        """Adds to what it has learned. Besides the stages it learns the verdict "infection", which helps."""
        verdict = np.where(labels[:, 0] == 0, 0, labels[:, 1])
        targets = torch.tensor(np.c_[labels, verdict], dtype=torch.float32, device=self._device)
        batches = [batch for _ in range(passes) for batch in self._batches(texts, BATCH)]
        learned = [p for p in (*self._encoder.parameters(), *self._head.parameters()) if p.requires_grad]
        optimiser = torch.optim.AdamW(learned, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, self._settings.learning_rate, len(batches), pct_start=WARM_UP
        )
        self._encoder.train(passes > 1)  # One pass needs no dropout.
        for rows, tokens in batches:
            wanted = targets[rows]
            loss = torch.nn.functional.binary_cross_entropy_with_logits(
                self._logits(tokens), wanted.nan_to_num(), weight=wanted.isfinite().float(), reduction="sum"
            )
            optimiser.zero_grad()
            torch.autograd.backward(loss / BATCH)
            torch.nn.utils.clip_grad_norm_(learned, self._settings.longest_gradient)
            optimiser.step()
            schedule.step()

    def probabilities(self, texts: Sequence[str]) -> Floats:
        found = np.empty((len(texts), 3))
        self._encoder.eval()
        with torch.no_grad():
            for rows, tokens in self._batches(texts, READING_BATCH):
                found[rows] = self._logits(tokens)[:, :3].sigmoid().cpu().numpy()
        return found

    def _batches(self, texts: Sequence[str], size: int) -> Iterator[tuple[list[int], Any]]:
        """In random order, and each of posts of like length, so that little is padding."""
        plain = [
            html.unescape(text).replace(MASKED_LINK, "url").replace(MASKED_HANDLE, "@")
            for text in mask(texts)
        ]
        tokens = self._tokeniser(plain, truncation=True, max_length=self._settings.max_tokens)["input_ids"]
        order = sorted(self._random.permutation(len(texts)).tolist(), key=lambda row: len(tokens[row]))
        for first in self._random.permutation(range(0, len(order), size)):
            rows = order[first : first + size]
            padded = self._tokeniser.pad({"input_ids": [tokens[row] for row in rows]}, return_tensors="np")
            yield rows, {name: torch.from_numpy(array).to(self._device) for name, array in padded.items()}

    def _logits(self, tokens: Any) -> Any:
        # Most processors only emulate bfloat16, which is slower than full precision.
        with torch.autocast(self._device, torch.bfloat16, enabled=self._device == "cuda"):
            states = self._encoder(**tokens).last_hidden_state
        real = tokens["attention_mask"][..., None]
        return self._head((states.float() * real).sum(1) / real.sum(1))

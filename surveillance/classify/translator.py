"""Puts English posts into another language, as text for a teacher to label while a model is built."""

import html
import re
from collections.abc import Sequence

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

PROMPTS = {"fr": "translate English to French: ", "de": "translate English to German: "}
MAX_TOKENS = 64
BATCH = {"cpu": 64, "cuda": 2048}
# T5 skips sentences if it is given several, and has no emoji. So what lies between sentences is copied.
SENTENCE = re.compile(r"(?<![\w@])[A-Za-z0-9](?:[\w ,;:'’\"“”%$&/#()-]|\.(?=\w))*[.!?]?")
ADDRESSING = re.compile(r"^RT\b:?|@\w+:?|https?://\S+|pic\.twitter\.com/\S+|#")


class Translator:
    def __init__(self, name: str) -> None:
        """`name` is that of a T5 model on the Hugging Face hub, or a folder."""
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._tokeniser = AutoTokenizer.from_pretrained(name)
        self._model = AutoModelForSeq2SeqLM.from_pretrained(name).to(self._device).eval()

    def translate(self, texts: Sequence[str], language: str) -> list[str]:
        plain = [ADDRESSING.sub("", html.unescape(text)).strip() for text in texts]
        distinct = {sentence for text in plain for sentence in SENTENCE.findall(text)}
        sentences = sorted(distinct, key=lambda sentence: (len(sentence), sentence))
        translations: dict[str, str] = {}
        size = BATCH[self._device]
        for first in range(0, len(sentences), size):
            batch = sentences[first : first + size]
            translations.update(zip(batch, self._sentences(batch, language), strict=True))
        return [SENTENCE.sub(lambda found: translations[found[0]], text) for text in plain]

    def _sentences(self, sentences: list[str], language: str) -> list[str]:
        prompts = [PROMPTS[language] + _as_in_print(sentence) for sentence in sentences]
        tokens = self._tokeniser(
            prompts, truncation=True, max_length=MAX_TOKENS, padding=True, return_tensors="pt"
        ).to(self._device)
        longest = 3 * tokens["input_ids"].shape[1] // 2
        written = self._model.generate(**tokens, max_new_tokens=longest, num_beams=1)
        return list(self._tokeniser.batch_decode(written.tolist(), skip_special_tokens=True))


def _as_in_print(sentence: str) -> str:
    """T5 learned from edited text, and leaves capitals and "im" untranslated."""
    sentence = sentence.lower() if sentence.isupper() else sentence
    sentence = re.sub(r"\b[Ii]m\b", "I'm", sentence.replace("’", "'"))
    sentence = re.sub(r"\bi\b", "I", sentence)
    sentence = re.sub(r"\b(?:Flu|FLU)\b", "flu", sentence)
    return sentence[0].upper() + sentence[1:].rstrip()

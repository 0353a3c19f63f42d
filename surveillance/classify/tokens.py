"""A post's tokens, with the punctuation and emoticons that the tagger needs."""

import html
import re
import unicodedata

from surveillance.text.tokens import Texts, mask

# What a longer post is about is clear by then.
MAX_CHARACTERS = 1500
TOKEN = re.compile(
    r"""http://link | [@\#]\w+
    | (?<!\w)(?:[:;=]['-]?[()DPp/\\|\]\[]+ | [()]-?:(?=\s|$) | <3+ | -_+-)(?!\w)
    | \d+(?:[.,:/]\d+)+ | \w+(?:'\w+)* | [.!?,]+ | [^\w\s\ufe0f\u200d]""",
    re.VERBOSE,
)


def tokenise(texts: Texts) -> list[list[str]]:
    """Handles and links are masked first, as they are in stored posts."""
    return [
        TOKEN.findall(unicodedata.normalize("NFKC", html.unescape(text)).replace("’", "'"))
        for text in mask(texts).str.slice(0, MAX_CHARACTERS).to_list()
    ]

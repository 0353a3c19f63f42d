"""Statuses from Mastodon's API."""

import html
import re
from typing import Any

from surveillance.readers.posts.records import Raw

BREAK = re.compile(r"<br\s*/?>|</p>")
TAG = re.compile(r"<[^<>]*>")


def is_status(record: dict[str, Any]) -> bool:
    return "content" in record and "uri" in record


def status(record: dict[str, Any]) -> Raw:
    """Its `id` differs from server to server, so the `uri` names it. A tag may stand inside a word."""
    text = html.unescape(TAG.sub("", BREAK.sub(" ", record["content"])))
    return Raw(
        record["uri"],
        record.get("created_at"),
        f"{record.get('spoiler_text') or ''} {text}".strip(),
        retweet=bool(record.get("reblog")),
    )

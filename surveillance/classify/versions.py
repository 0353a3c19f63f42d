"""A classifier's version is a digest of its file, so counts know exactly what made them."""

import hashlib
from functools import cache
from importlib.resources import files

SHIPPED = files("surveillance.classify") / "data" / "english.npz"


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


@cache
def shipped_version() -> str:
    return version_of(SHIPPED.read_bytes())

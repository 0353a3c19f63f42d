"""The folder that holds a site's embedded database, broker and secret key."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path


def open_home() -> Path:
    home = Path(os.environ.get("FLUDETECTOR_HOME") or user_data_path("fludetector")).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        # Linked once complete, so that processes which start together agree on one whole key.
        with NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text()

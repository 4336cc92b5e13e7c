"""The folder that holds the embedded database, uploads, models and the secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path


def open_home() -> Path:
    home = Path(os.environ.get("GOLDSIFT_HOME") or user_data_path("goldsift")).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in ("uploads", "models", "releases"):  # Private even in a home that someone made readable.
            (home / name).mkdir(mode=0o700, exist_ok=True)
        secret_key(home)
    except OSError as error:
        raise ImproperlyConfigured(f"Goldsift cannot keep its data in {home}: {error}. Set GOLDSIFT_HOME.") from error
    return home


def private_file(path: Path) -> Path:
    """Create the file for its owner alone. SQLite gives its journals the same mode."""
    if not path.exists():
        path.touch(mode=0o600)
    return path


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        # Linking a finished file lets several processes start at once and still agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text()

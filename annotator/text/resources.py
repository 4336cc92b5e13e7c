"""Files that install with other packages."""

from importlib.metadata import distribution
from pathlib import Path


def package_file(package: str, path: str) -> Path:
    """Finds a file without importing its package, which for nltk takes seconds and over 100 MB."""
    return Path(str(distribution(package).locate_file(f"{package}/{path}")))

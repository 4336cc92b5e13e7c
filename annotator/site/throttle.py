"""Slows down password guessing. The counts live in the web process, so other requests pay nothing."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.cache import cache

from annotator.errors import GoldsiftError

MINUTES = 15
# Failures allowed in that time. The wider limits are high, so that neither a stranger nor a
# classmate behind the same router can lock someone out.
NAME_AT_ADDRESS, ADDRESS, NAME = 5, 100, 100


class Throttled(GoldsiftError):
    pass


@contextmanager
def sign_in_attempt(name: str, address: str) -> Iterator[None]:
    """Counts as a failure unless the block returns. Counting first stops guesses that are sent at once."""
    limits = {(name, address): NAME_AT_ADDRESS, (None, address): ADDRESS, (name, None): NAME}
    keys = [f"sign-in:{hashlib.sha256(ascii(who).encode()).hexdigest()}" for who in limits]
    for key, limit in zip(keys, limits.values(), strict=True):
        if not cache.add(key, 1, MINUTES * 60) and cache.incr(key) > limit:
            raise Throttled(f"Too many failed attempts to sign in. Try again in {MINUTES} minutes.")
    yield
    cache.delete(keys[0])
    for key in keys[1:]:
        with suppress(ValueError):  # It has just expired.
            cache.decr(key)

"""Random samples of automatic decisions, and what they say about a corpus. Plain Python, so simulations share it."""

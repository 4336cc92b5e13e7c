"""Frozen versions of a corpus."""

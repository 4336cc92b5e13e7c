"""Where other apps join in."""

from django.dispatch import Signal

triaged = Signal()
"""Sent with `run`, inside a job, once its corpus's new text, lexicon or settings have been applied."""

tick = Signal()
"""Sent by each worker every few seconds."""

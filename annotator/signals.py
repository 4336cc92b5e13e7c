"""Where other apps join in."""

from django.dispatch import Signal

triaged = Signal()
"""Sent with `run`, inside a job, once its corpus's new text, lexicon or settings have been applied."""

summarised = Signal()
"""Sent with `corpus` and `layers`, each layer's part of the status report, to which a receiver may add."""

tick = Signal()
"""Sent by each worker every few seconds."""

"""Adaptive routing: which question to ask next, and what to decide meanwhile.

`belief`, `order`, `verbs`, `tweets` and `stopping` import no Django. `update` runs them on a corpus, and `simulation`
on known labels.
"""

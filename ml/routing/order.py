"""The queue's order, as ranks that change little from one update to the next. The lowest is served first."""

import math
from collections.abc import Sequence

import numpy as np

HEAD = 100
"""Questions that are chosen one by one, so that they differ. The rest follow by their expected errors."""
USELESS = 0.002
"""No question is added for fewer expected errors than this."""
HEAD_RANK, LAST_USEFUL_RANK = -1000.0, -math.log(USELESS)
STARTED_RANK = HEAD_RANK - 1
"""An item with some of its votes teaches nothing until it has the others."""


def ranks(errors: np.ndarray, head: Sequence[int] = ()) -> np.ndarray:
    """Expected errors are rounded to steps of about a tenth of their size."""
    ranked = -np.round(np.log(np.maximum(errors, 1e-9)), 1)
    ranked[list(head)] = HEAD_RANK + np.arange(len(head))
    return ranked

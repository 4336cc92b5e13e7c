"""Bayesian logistic regression, by Laplace's approximation. Each weight has a standard normal prior."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

MOST_WITNESSES = 600
"""Every label moves the weights. Only so many, the most telling, also narrow them, which bounds the time."""


class Belief:
    """What labelled rows teach about the weights. `prior` holds the rows' log odds while every weight is 0."""

    def __init__(self, features: csr_array, prior: np.ndarray, answers: np.ndarray) -> None:
        self.weights = _likeliest_weights(features, prior, answers)
        odds = prior + features @ self.weights
        precision = expit(odds) * expit(-odds)
        telling = np.argsort(-precision, kind="stable")[:MOST_WITNESSES]
        self._witnesses = csr_array(features[telling] * np.sqrt(precision[telling])[:, None])
        gram = (self._witnesses @ self._witnesses.T).toarray()
        self._factor = cholesky(gram + np.eye(len(gram)), lower=True)

    def covariance(self, features: csr_array) -> np.ndarray:
        """Of these rows' log odds."""
        columns = features.T.tocsr()
        explained = solve_triangular(self._factor, (self._witnesses @ columns).toarray(), lower=True)
        return (features @ columns).toarray() - explained.T @ explained


def _likeliest_weights(features: csr_array, prior: np.ndarray, answers: np.ndarray) -> np.ndarray:
    weights, used = np.zeros(features.shape[1]), np.unique(features.indices)
    if not len(used):
        return weights
    features = features[:, used]
    transposed = features.T.tocsr()
    # Common features take smaller steps, which spares L-BFGS most of its iterations.
    step = (1 + 0.1 * (transposed**2).sum(axis=1)) ** -0.5

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        trial = scaled * step
        odds = prior + features @ trial
        value = np.logaddexp(0, odds).sum() - odds @ answers + trial @ trial / 2
        return value, (transposed @ (expit(odds) - answers) + trial) * step

    options = {"maxiter": 150, "ftol": 1e-7}
    weights[used] = minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B", options=options).x * step
    return weights

"""Two regressions with a ridge, by Newton's method.

Each fits one row of weights for every group of examples. The ridge pulls the rows towards 0, and
towards each other, so that a group with few examples learns from the others.
"""

import numpy as np

_LONGEST_STEP = 1.0
_SMALLEST_STEP = 1e-4
_MOST_STEPS = 100


def fit_softmax(groups, may_be_negative, ridge, ridge_between):
    """An example is (a row of signals for each candidate, the share that each should get)."""

    def derivatives(examples, weights):
        gradient = np.zeros(len(weights))
        hessian = np.zeros((len(weights), len(weights)))
        for signals, wanted in examples:
            scores = signals @ weights
            shares = np.exp(scores - scores.max())
            shares /= shares.sum()
            centred = signals - shares @ signals
            gradient += signals.T @ (shares - wanted)
            hessian += centred.T @ (centred * shares[:, None])
        return gradient, hessian

    return _minimise(derivatives, groups, may_be_negative, ridge, ridge_between)


def fit_logistic(groups, ridge, ridge_between):
    """An example is (its evidence, whether it is good)."""

    def derivatives(examples, weights):
        evidence = np.array([values for values, _ in examples])
        is_good = np.array([label for _, label in examples])
        chances = 1 / (1 + np.exp(-evidence @ weights))
        spread = chances * (1 - chances)
        return evidence.T @ (chances - is_good), evidence.T @ (evidence * spread[:, None])

    may_be_negative = [True] * len(groups[0][0][0])
    return _minimise(derivatives, groups, may_be_negative, ridge, ridge_between)


def _minimise(derivatives, groups, may_be_negative, ridge, ridge_between):
    size = len(may_be_negative)
    lowest = np.tile(np.where(may_be_negative, -np.inf, 0), len(groups))
    identity = np.eye(len(groups))
    between_groups = ridge * identity + ridge_between * (identity - 1 / len(groups))
    penalty = np.kron(between_groups, np.eye(size))
    examples_in_a_group = np.mean([len(examples) for examples in groups])
    weights = np.zeros(len(groups) * size)
    for _ in range(_MOST_STEPS):
        gradient = penalty @ weights
        hessian = penalty.copy()
        for number, examples in enumerate(groups):
            own = slice(number * size, (number + 1) * size)
            own_gradient, own_hessian = derivatives(examples, weights[own])
            gradient[own] += own_gradient / examples_in_a_group
            hessian[own, own] += own_hessian / examples_in_a_group
        is_free = (weights > lowest) | (gradient < 0)
        step = np.zeros(len(weights))
        step[is_free] = np.linalg.solve(hessian[np.ix_(is_free, is_free)], gradient[is_free])
        before = weights
        weights = np.maximum(weights - step / max(1, abs(step).max() / _LONGEST_STEP), lowest)
        if abs(weights - before).max() < _SMALLEST_STEP:
            break
    return weights.reshape(len(groups), size)

import numpy as np
import pytest

from truedeck import models


def counting(prefix):
    return np.eye(10)[prefix[-1] + 1]


@pytest.mark.parametrize(
    ("end", "limit", "expected"), [(5, 9, [3, 4, 5]), (5, 2, [3, 4]), (None, 4, [3, 4, 5, 6]), (2, 1, [3])]
)
def test_greedy_stops_at_the_end_token_or_the_limit(end, limit, expected):
    assert models.greedy(counting, [2], end=end, limit=limit) == expected


def test_softmax():
    worked = models.softmax([0.2, 0.1, 0.3, 2.0])
    np.testing.assert_allclose(worked, [0.110379, 0.099875, 0.121988, 0.667757], atol=5e-7)
    assert models.softmax([[1000, 1000], [0, -np.inf]]).tolist() == [[0.5, 0.5], [1, 0]]

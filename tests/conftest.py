import pytest
from hypothesis import HealthCheck, settings

from tests.browser import browser, visit
from tests.desk import Desk

__all__ = ["browser", "visit"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--regenerate", action="store_true", help="rewrite the golden pictures and those of the docs"
    )


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.delenv("TRUEDECK_CACHE", raising=False)
    return Desk(tmp_path / "my course")

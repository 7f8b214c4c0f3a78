import pytest
from hypothesis import settings

from plangrec_core import Detector

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def detector():
    return Detector("cpu")

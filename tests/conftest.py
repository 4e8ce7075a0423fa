import gc
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("thorough", deadline=None, database=None, max_examples=1000)
settings.load_profile("seeded")
# With torch loaded, the usual frequent collections take a good part of the tests' time.
gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def tiny_chat_model(tmp_path_factory):
    """The folder of a random Llama that is quick to run but speaks SmolLM2's tokens."""
    from tests.support.models import save_tiny_chat_model

    return save_tiny_chat_model(tmp_path_factory.mktemp("tiny model"))


@pytest.fixture
def copied_model(tiny_chat_model, tmp_path):
    return shutil.copytree(tiny_chat_model, tmp_path / "copy")

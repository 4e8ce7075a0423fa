"""A tiny real model."""

import pytest

from tests.support.models import save_tiny_chat_model
from wellbeing.backends.local.backend import LocalBackend
from wellbeing.backends.settings import BackendSettings


@pytest.fixture(scope="package")
def tiny(tmp_path_factory):
    folder = save_tiny_chat_model(tmp_path_factory.mktemp("tiny"), initializer_range=0.1)
    return LocalBackend(BackendSettings(model=str(folder), device="cpu", dtype="float32"))

import os

import pytest

from surveillance.actions.operations.parallel import in_parallel
from surveillance.errors import Refusal


def test_a_process_that_dies_is_explained(monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "fludetector.settings")
    with pytest.raises(Refusal, match="lack of memory"):
        list(in_parallel(os._exit, [1, 1], processes=2, weight=lambda _: 10))

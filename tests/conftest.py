"""The `lab` fixture: a scratch folder in which a test compiles, links and runs secmap."""

import os
import sys

import pytest

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "support"))

from lab import LINKERS, Lab  # noqa: E402


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


@pytest.fixture(params=LINKERS)
def linker(request):
    return request.param

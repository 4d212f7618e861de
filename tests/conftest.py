"""The `lab` fixture: a scratch folder in which a test compiles, links and runs secmap."""

import os
import sys
import tempfile

import pytest

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "support"))

from lab import LINKERS, Lab  # noqa: E402


def pytest_configure(config):
    """Workers inherit the folder of compiled sources. Naming one lets several runs share it."""
    if "SECMAP_OBJECTS" not in os.environ:
        folder = tempfile.TemporaryDirectory(prefix="secmap-objects-")
        config.add_cleanup(folder.cleanup)
        os.environ["SECMAP_OBJECTS"] = folder.name


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


@pytest.fixture(params=LINKERS)
def linker(request):
    return request.param

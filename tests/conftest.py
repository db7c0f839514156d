import signal
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from muc_score.cli import cli
from tests.support import data

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("brief", settings.get_profile("seeded"), max_examples=20)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if data.folder() is None:
        pytest.skip("needs the real data: set MUC_SCORE_DATA")
    return data.folder()


@pytest.fixture(scope="session")
def nested(real_data):
    if not (real_data / "nested").is_dir():
        pytest.skip("needs the data sets in MUC_SCORE_DATA/nested")
    return real_data / "nested"


@pytest.fixture(scope="session")
def real_keys(real_data):
    return sorted(real_data.glob("muc34/TASK/CORPORA/*/key-*"))


@pytest.fixture(scope="session")
def real_responses(real_data):
    return [system.response for system in data.systems()]


@pytest.fixture(scope="session")
def executable():
    return str(Path(sys.executable).with_name("muc-score"))


@pytest.fixture
def interruptible():
    """A job in the background ignores Ctrl-C, and its children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def run():
    """Run the command in this process, and check its exit status."""

    def invoke(*arguments, status=0, input=None):
        result = CliRunner().invoke(cli, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def save(tmp_path):
    def write(content, name="file"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def pytest_collection_modifyitems(items):
    """Mark as slow every test that reads the real data."""
    for item in items:
        if "real_data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)

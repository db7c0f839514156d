"""Input past a limit is refused at once, here under caps on memory and processor time."""

import json
import resource
import subprocess

import pytest

from tests.support.muc4 import flat_text, template
from tests.support.paths import KEY, RESPONSE


def story(incidents):
    return json.dumps({"message_id": "M-1", "incidents": incidents})


def roles(templates):
    return json.dumps({"docid": "M-1", "templates": templates})


DEEP = 100_000
TOO_MUCH = {
    "500 templates": [
        lambda: flat_text(*[template()] * 5000),
        lambda: story([{}] * 5000),
        lambda: roles([{}] * 5000),
        lambda: story([{"type": "attack"}] * 3 * 10**6),
        lambda: roles([{"Target": ["bus"]}] * 3 * 10**6),
    ],
    "500 fills": [
        lambda: flat_text(template(phys_tgt_id=['"BUS"'] * 200_000)),
        lambda: story([{"physical_targets": [{"name": "BUS"}] * 501}]),
        lambda: roles([{"Target": ["bus"] * 501}]),
    ],
    "500 alternatives": [lambda: flat_text(template(inc_loc="PERU" + ": A (X / Y)" * 40))],
    "10,000 characters": [
        lambda: flat_text(template(phys_tgt_id="X" * 10**7)),
        lambda: story([{"location": "X" * 10_001}]),
        lambda: roles([{"Target": "x" * 10_001}]),
    ],
    "32 levels": [
        lambda: flat_text(template(phys_tgt_id="(" * 33 + "X" + ")" * 33)),
        lambda: story([]).replace("[]", "[" * DEEP + "]" * DEEP),
        lambda: roles([{"Target": []}]).replace("[]", "[" * 40 + '"x"' + "]" * 40),
        lambda: '<stories><story message_id="M">' + "<a>" * DEEP,
        lambda: '<stories><story message_id="M">' + "<a>" * 40 + "</a>" * 40 + "</story></stories>",
    ],
}


def refusal(executable, *arguments, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10,) * 2)

    command = [executable, "score", "-k", KEY, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, **options)
    assert done.returncode == 2, done.stderr[-500:]
    return done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limit", "make"), [(limit, make) for limit, makers in TOO_MUCH.items() for make in makers]
)
def test_content_past_a_limit(limit, make, executable, save):
    assert f"over the limit of {limit}" in refusal(executable, save(make()))


def test_a_deep_history(executable, save):
    assert "32 levels" in refusal(executable, RESPONSE, "--history", save("(" * 10**7))


def test_a_huge_file_and_an_endless_stream(executable, tmp_path):
    with open(tmp_path / "huge", "wb") as sparse:
        sparse.truncate(2**32)
    assert "256 MiB" in refusal(executable, tmp_path / "huge")
    with open("/dev/zero", "rb") as endless:
        assert "256 MiB" in refusal(executable, "-", stdin=endless)

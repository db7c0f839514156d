"""Times whole processes, with bytecode cached.

A floor is the time of ``python -c "import attrs, click, tabulate"``.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import generate

SEED = random.randrange(10**6)
COMMAND = [str(Path(sys.executable).with_name("muc-score"))]
FLOOR = [sys.executable, "-c", "import attrs, click, tabulate"]
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"
}
SCRATCH = tempfile.TemporaryDirectory()


def saved(name, content):
    path = Path(SCRATCH.name, name)
    path.write_text(content)
    return str(path)


def once(command):
    """Seconds, and peak memory in MB."""
    start = time.perf_counter()
    silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen(list(map(str, command)), env=ENVIRONMENT, **silent)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{command} exited with {process.returncode}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def timed(command, runs=3):
    return median(once(command)[0] for _ in range(runs))


def floors(command, runs):
    """The floor is taken next to each run, so that a busy machine slows both."""
    once(command)
    return median(once(command)[0] / timed(FLOOR) for _ in range(runs))


def flat_files(name, key, response):
    return saved(f"{name}.key", generate.flat(key)), saved(f"{name}.out", generate.flat(response))

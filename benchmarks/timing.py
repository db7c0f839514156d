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

from tests.support import generate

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
    """Seconds."""
    start = time.perf_counter()
    silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    subprocess.run(list(map(str, command)), env=ENVIRONMENT, check=True, **silent)
    return time.perf_counter() - start


def peak_memory(command):
    """In MB. A child's peak starts at its parent's size, so a small process starts it."""
    launcher = (
        "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL); "
        "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    )
    launch = [sys.executable, "-c", launcher, *map(str, command)]
    return int(subprocess.check_output(launch, stderr=subprocess.DEVNULL)) / 1024


def timed(command, runs=3):
    return median(once(command) for _ in range(runs))


def floors(command, runs):
    """The floor is taken next to each run, so that a busy machine slows both."""
    once(command)
    return median(once(command) / timed(FLOOR) for _ in range(runs))


def flat_files(name, key, response):
    return saved(f"{name}.key", generate.flat(key)), saved(f"{name}.out", generate.flat(response))

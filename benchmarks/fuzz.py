"""Coverage-guided fuzzing of the readers: any input gives a result or an InputError.

Usage: pip install atheris; python -m benchmarks.fuzz -max_total_time=600
"""

import sys
import tempfile
from pathlib import Path

from tests.support.fuzz import exercise, seeds


def main():
    import atheris

    with tempfile.TemporaryDirectory() as scratch:
        corpus, path = Path(scratch, "corpus"), Path(scratch, "input")
        corpus.mkdir()
        with atheris.instrument_imports(include=["muc_score"]):
            for number, seed in enumerate(seeds()):
                (corpus / str(number)).write_text(seed)
                exercise(corpus / str(number))

        def one_input(content):
            path.write_bytes(content)
            exercise(path)

        atheris.Setup([*sys.argv, "-timeout=10", str(corpus)], one_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()

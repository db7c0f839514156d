"""Times muc-score against its peers: whole processes, files in and score out, in one run.

Usage: python -m benchmarks.peers [nested] [pairs] [ceaf]

The peers come with ``pip install ".[benchmarks]"``.
"""

import json
import subprocess
import sys
import time
from statistics import median

from tabulate import tabulate

import muc_score
from benchmarks.peers.nested import PEERS, receipt_schema
from benchmarks.timing import COMMAND, SEED, once, peak_memory, saved, timed
from tests.support import data, generate

OVERALL = "import sys, muc_score; print(muc_score.score(*sys.argv[1:3], exact=EXACT).overall.f1)"
# The other two take far longer on the large jobs.
FASTEST = ("metametric", "omni_extract_bench")


def nested():
    rows = []
    for label, size, length, peers, runs in (
        ("100 receipts", 100, None, PEERS, 7),
        ("10,000 receipts", 10_000, None, FASTEST, 3),
        ("One list of 1,000 rows", 1, 1000, FASTEST, 3),
    ):
        files = list(map(saved, ("key", "response"), generate.receipts(size, SEED, length)))
        ours = [
            command
            for exact in (False, True)
            for command in (
                [*COMMAND, "score", "-k", *files, *["--exact"] * exact],
                [sys.executable, "-c", OVERALL.replace("EXACT", str(exact)), *files],
            )
        ]
        for peer in peers:
            theirs = [sys.executable, "-m", "benchmarks.peers.nested", peer, *files]
            times = [[once(command) for command in (theirs, *ours)] for _ in range(runs)]
            seconds, *own = map(median, zip(*times, strict=True))
            rows.append([label, peer, seconds, *(seconds / one for one in own)])
    headers = [
        "Job",
        "Peer",
        "Its seconds",
        "Command",
        ".overall",
        "Command, exact",
        ".overall, exact",
    ]
    print(tabulate(rows, headers, floatfmt=".2f"))


def pairs():
    """One call on a receipt that no scorer has seen, in this process."""
    sides = generate.receipts(1000, SEED, None)
    receipts = list(
        zip(
            *([json.loads(line)["data"] for line in one.splitlines()] for one in sides), strict=True
        )
    )

    def seconds(scorer):
        scorer(receipts[:20])
        start = time.perf_counter()
        scorer(receipts[20:])
        return time.perf_counter() - start

    def ours(schema):
        metric = muc_score.Metric(schema, config=False)
        return seconds(lambda some: [metric(*pair).score for pair in some])

    rows = []
    for peer in ("omni_extract_bench", "stickler", "anls_star"):
        times = [(seconds(PEERS[peer]), ours(receipt_schema()), ours(None)) for _ in range(3)]
        theirs, *own = map(median, zip(*times, strict=True))
        rows.append([peer, *(theirs / one for one in own)])
    print(
        tabulate(
            rows, ["One receipt", "Peer / Metric", "Peer / Metric without a schema"], floatfmt=".1f"
        )
    )


def published_files(copies):
    """The published GTT gold and predictions, repeated under new ids."""
    folder = data.require() / "ceaf"
    gold = list(map(json.loads, (folder / "gold/gtt-test.json").read_text().splitlines()))
    predictions = json.loads((folder / "predictions/gtt.json").read_text())
    pairs = list(zip(gold, predictions.values(), strict=True)) * copies
    lines = [json.dumps(record | {"docid": f"D-{n}"}) + "\n" for n, (record, _) in enumerate(pairs)]
    return "".join(lines), json.dumps({f"D-{n}": one for n, (_, one) in enumerate(pairs)}, indent=4)


def ceaf():
    inputs = {"generated": lambda: generate.role_files(20_000, SEED)}
    if data.folder() and (data.folder() / "ceaf").is_dir():
        inputs["published, repeated"] = lambda: published_files(100)
    rows = []
    for label, make in inputs.items():
        files = list(map(saved, ("gold", "predictions"), make()))
        ours = [*COMMAND, "ceaf", "-k", *files, "--metric", "rme-phi3", "--format", "json"]
        theirs = [sys.executable, "-m", "benchmarks.peers.ceaf", *files]
        micro = json.loads(subprocess.check_output(ours))["results"][0]["rows"]["micro"]
        assert list(micro.values())[:4] == json.loads(subprocess.check_output(theirs))
        seconds = timed(ours, 5)
        rows.append(
            [
                label,
                timed(theirs, 5) / seconds,
                timed([*theirs, "--no-gc"], 5) / seconds,
                peak_memory(ours),
            ]
        )
    headers = ["20,000 documents", "metametric / ours", "the same, its collector off", "Our MB"]
    print(tabulate(rows, headers, floatfmt=".1f"))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (nested, pairs, ceaf)}
    for name in sys.argv[1:] or parts:
        parts[name]()

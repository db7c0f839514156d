"""Times every command and its API call, as ratios taken in one run.

Usage: python -m benchmarks.speed [targets] [large] [commands] [release]

A floor is the time of ``python -c "import attrs, click, tabulate"``. Each time is the median of
several runs of a fresh process, with bytecode cached. Generated inputs have a new seed each run.
"""

import json
import os
import random
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from statistics import median
from timeit import timeit
from zipfile import ZipFile

from tabulate import tabulate

from benchmarks.timing import (
    COMMAND,
    FLOOR,
    SCRATCH,
    SEED,
    flat_files,
    floors,
    once,
    peak_memory,
    saved,
    timed,
)
from muc_score import Scorer, ceaf, convert
from muc_score.muc4.objects.roles import MUC_ROLES
from muc_score.values.groups import GROUPS
from tests.support import data, generate

RELEASED = "333ef5e"


def score(key, *responses):
    return [*COMMAND, "score", "-k", key, *responses]


def receipt_files(size, seed, rows=None):
    names = (f"receipts-{seed}.key", f"receipts-{seed}.out")
    return list(map(saved, names, generate.receipts(size, seed, rows)))


def targets():
    rows = []
    if data.folder():
        systems = {system.site: system.response for system in data.systems()}
        for label, chosen, runs in (("GE", [systems["GE"]], 15), ("All 17", systems.values(), 7)):
            command = [*score("tst3", *chosen), "--history", "tst3"]
            rows.append([f"{label}, with the history", f"{floors(command, runs):.1f} floors"])
        metrics = ["--metric", "overall", "--metric", "flat"]
        seconds = timed([*COMMAND, "compare", "-k", "tst3", *systems.values(), *metrics])
        rows.append(["compare, all 17 under two metrics", f"{seconds:.2f} s"])
        for label, arguments in (
            ("compare, all 17", ["compare", "-k", "tst3", *systems.values()]),
            (
                "relevancy train, DEV",
                ["relevancy", "train", "--texts", "dev", "--keys", "dev", "-o", os.devnull],
            ),
        ):
            rows.append([label, f"{floors([*COMMAND, *arguments], 3):.1f} floors"])
    else:
        print("skipped the real data: set MUC_SCORE_DATA")
    small, large = (score(*flat_files(str(n), *generate.run(n, SEED))) for n in (1000, 10_000))
    ratio = median(once(large) / timed(small) for _ in range(3))
    rows.append(
        ["10,000 messages against 1,000", f"{ratio:.1f} times, {peak_memory(large):.0f} MB"]
    )

    rng = random.Random(SEED)
    key = [generate.incident(rng) for _ in range(14)]
    many = [generate.garbled(rng, rng.choice(key)) for _ in range(300)]
    crowds = [generate.incident(rng, victims=299) | {4: ["ATTACK"]} for _ in range(2)]
    crowded = [generate.incident(rng, victims=39) | {4: ["ATTACK"]} for _ in range(40)]
    busy = [generate.incident(rng) | {4: ["ATTACK"]} for _ in range(500)]
    for label, sides in (
        ("40 incidents of 40 objects", (crowded, [generate.garbled(rng, one) for one in crowded])),
        ("500 templates of one type", (busy, [generate.garbled(rng, one) for one in busy])),
        ("300 response templates against 14", (key, many)),
        ("300 fills a slot, on both sides", (crowds[:1], crowds[1:])),
    ):
        files = flat_files("one", *({"GEN-1": side} for side in sides))
        rows.append([label, f"{timed(score(*files), 1):.2f} s"])
    print(tabulate(rows + in_memory(rng), ["Job", "Measured"]))


def in_memory(rng):
    def templates(count, mentions):
        entities = (
            [rng.sample("bcdefghijklm", mentions) for _ in range(rng.randint(0, 3))]
            for _ in range(5 * count)
        )
        return [
            {"incident_type": "attack"} | {role: next(entities) for role in MUC_ROLES}
            for _ in range(count)
        ]

    def seconds(function, *arguments, runs):
        return timeit(lambda: function(*arguments), number=runs) / runs

    gold, predicted = templates(14, 3), templates(200, 1)
    slowest = max(
        seconds(ceaf.score_document, gold, predicted, one, runs=1) for one in ceaf.METRICS
    )
    document = seconds(ceaf.score_document, gold[:1], predicted[:1], runs=1000)
    key, response = flat_files("reward", *generate.run(500, SEED))
    scorer, stories = Scorer(key, config=False), convert(response)
    rewards = seconds(
        lambda: [scorer.score_message(one.message_id, one.incidents).overall for one in stories],
        runs=1,
    )
    return [
        ["200 against 14 templates, slowest CEAF metric", f"{slowest:.2f} s"],
        ["ceaf.score_document", f"{1000 * document:.2f} ms"],
        ["Scorer.score_message", f"{1000 * rewards / len(stories):.2f} ms"],
    ]


def jobs(size):
    """For each job, its arguments and the same job through the API."""
    key, response = flat_files("job", *generate.run(size, SEED))
    other = saved("other.out", generate.flat(generate.run(size, SEED + 1)[1]))
    gold, predictions = map(saved, ("gold", "predictions"), generate.role_files(size, SEED))
    texts = saved("texts", generate.texts(generate.run(size, SEED)[0], SEED))
    out, history, model = (str(Path(SCRATCH.name, name)) for name in ("out", "history", "model"))
    baseline = str(Path(SCRATCH.name, "baseline"))
    saved("history", generate.history(generate.run(size, SEED)[1]))
    run, call = ["-k", key, response], f"({key!r}, {response!r}"
    labelled, trained = ["--texts", texts, "--keys", key], f"r.read_model({model!r}), {texts!r}"
    return {
        "score": (["score", *run], f"str(m.score{call}))"),
        "convert": (
            ["convert", response, "--to", "json", "-o", out],
            f"m.write(m.read({response!r}), {out!r}, 'json')",
        ),
        "explain": (["explain", *run], f"m.diagnose(m.score{call}))"),
        "explain --html": (["explain", *run, "--texts", texts, "--html", out], None),
        "compare": (["compare", *run, other], f"m.compare({key!r}, [{response!r}, {other!r}])"),
        "check": (
            ["check", *run, "--baseline", baseline, "--update"],
            f"m.check{call}, {baseline!r}, update=True)",
        ),
        "ceaf": (
            ["ceaf", "-k", gold, predictions],
            f"m.ceaf.score({gold!r}, {predictions!r}).signature",
        ),
        "review (to its first question)": (["review", *run, "--history", history], None),
        "history merge": (
            ["history", "merge", history, history, "-o", out],
            f"h = m.merge_histories(map(m.read_history, [{history!r}] * 2)).history; "
            f"m.write_history(h, {out!r})",
        ),
        "relevancy train": (
            ["relevancy", "train", *labelled, "-o", model],
            f"r.train({texts!r}, {key!r})",
        ),
        "relevancy classify": (
            ["relevancy", "classify", "--model", model, "--texts", texts],
            f"r.classify({trained})",
        ),
        "relevancy evaluate": (
            ["relevancy", "evaluate", "--model", model, *labelled],
            f"r.evaluate({trained}, {key!r})",
        ),
        "relevancy sweep": (["relevancy", "sweep", *labelled], f"r.sweep({texts!r}, {key!r})"),
        "relevancy filter": (
            ["relevancy", "filter", "--model", model, "--texts", texts, response],
            f"r.filter_response({response!r}, r.classify({trained}))",
        ),
    }


def own_schema_jobs(size):
    key, response = receipt_files(size, SEED)
    other, out = receipt_files(size, SEED + 1)[1], str(Path(SCRATCH.name, "own"))
    batch = saved("batch", generate.batch(Path(response).read_text()))
    tables = tuple(
        saved(f"{n}.csv", generate.table(Path(one).read_text()))
        for n, one in enumerate((key, response))
    )
    history = saved("rulings.jsonl", generate.rulings(Path(key).read_text(), SEED))
    run, call = ["-k", key, response], f"({key!r}, {response!r}"
    return {
        "receipts: score": (["score", *run], f"str(m.score{call}))"),
        "receipts: score a batch file": (
            ["score", "-k", key, batch],
            f"str(m.score({key!r}, {batch!r}))",
        ),
        "receipts: explain --against": (
            ["explain", *run, "--against", other],
            f"r = m.score{call}); m.diagnose(r); m.changes(m.score({key!r}, {other!r}), r)",
        ),
        "receipts: compare": (
            ["compare", *run, other],
            f"m.compare({key!r}, [{response!r}, {other!r}])",
        ),
        "receipts: check": (
            ["check", *run, "--baseline", out, "--update"],
            f"m.check{call}, {out!r}, update=True)",
        ),
        "receipts: fills()": (None, f"m.score{call}).fills()"),
        "receipts: schema": (["schema", "-k", key], None),
        "receipts: score a table": (["score", "-k", *tables], f"str(m.score{tables})"),
        "receipts: score, every group accepted": (
            ["score", *run, "--accept", ",".join(GROUPS)],
            f"str(m.score{call}, accept={list(GROUPS)}))",
        ),
        "receipts: score with a history": (
            ["score", *run, "--history", history],
            f"str(m.score{call}, history={history!r}))",
        ),
        "receipts: review (to its first question)": (
            ["review", *run, "--history", out + ".jsonl"],
            None,
        ),
        "receipts: explain --html": (["explain", *run, "--html", out + ".html"], None),
        "receipts: check --alpha": (
            ["check", "-k", key, response, "--baseline", out, "--alpha", "0.05"],
            f"m.check{call}, {out!r}, alpha=0.05)",
        ),
        "prompt": (["prompt"], None),
    }


def commands():
    rows = {}
    for size in (100, 2000):
        for name, (arguments, code) in (jobs(size) | own_schema_jobs(size)).items():
            imports = "import muc_score as m; " + "r = m.relevancy; " * ("relevancy" in name)
            api = floors([sys.executable, "-c", imports + code], 1) if code else None
            cli = floors([*COMMAND, *arguments], 1) if arguments else None
            rows.setdefault(name, [name]).extend([cli, api])
    headers = ["Floors", "CLI, 100", "API, 100", "CLI, 2,000", "API, 2,000"]
    print(tabulate(rows.values(), headers, floatfmt=".1f"))


def large_jobs():
    """The commands of the jobs that are measured in seconds and memory."""
    key, response = receipt_files(10_000, SEED)
    systems = [
        saved(f"system-{n}", generate.rerun(Path(key).read_text(), SEED + n)) for n in range(10)
    ]
    found = {
        "10,000 receipts": score(key, response),
        "compare, 10 systems of 10,000 receipts": [*COMMAND, "compare", "-k", key, *systems],
        "4,000 MUC-4 messages": score(*flat_files("muc4", *generate.run(4000, SEED))),
    }
    for label, spelling in (("ISO", "%Y-%m-%d"), ("spelt", "%B %d, %Y")):
        sides = generate.dated(generate.receipts(10_000, SEED), spelling, SEED)
        files = map(saved, (f"{label}.key", f"{label}.out"), sides)
        found[f"10,000 invoices with {label} dates"] = score(*files)
    if folder := data.folder():
        systems = {system.site: system.response for system in data.systems()}
        found["GE on TST3"] = [*score("tst3", systems["GE"]), "--history", "tst3"]
        found["All 17 on TST3"] = [*score("tst3", *systems.values()), "--history", "tst3"]
        files = (folder / "nested/reactions" / name for name in ("key.jsonl", "gpt35.jsonl"))
        found["The reactions, 40 times over"] = score(*(repeated(one, 40) for one in files))
    return found


def repeated(path, times):
    records = list(map(json.loads, path.read_text().splitlines()))
    lines = (json.dumps(one | {"id": f"{one['id']}-{n}"}) for n in range(times) for one in records)
    return saved(f"repeated-{path.name}", "\n".join(lines))


def large():
    jobs = large_jobs() | {"One list of 20,000 rows": score(*receipt_files(1, SEED + 2, 20_000))}
    for label, sides in generate.long_lists(SEED).items():
        jobs[label] = score(*map(saved, (f"{label}.key", f"{label}.out"), map(json.dumps, sides)))
    rows = [[label, timed(command), peak_memory(command)] for label, command in jobs.items()]
    print(tabulate(rows, ["Job", "Seconds", "MB"], floatfmt=("", ".2f", ".0f")))


def release():
    """The last release, taken from git, against this checkout."""
    old = Path(SCRATCH.name, "released")
    archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASED, "muc_score"])
    ZipFile(BytesIO(archive)).extractall(old)
    rows = []
    for label, ours in large_jobs().items():
        theirs = ["env", f"PYTHONPATH={old}", *ours]
        memory = peak_memory(theirs) / peak_memory(ours)
        rows.append([label, median(once(theirs) / once(ours) for _ in range(3)), memory])
    print(tabulate(rows, ["The release over this checkout", "Time", "Memory"], floatfmt=".2f"))


def main():
    print(f"Seed {SEED}; a floor is {1000 * timed(FLOOR, 15):.0f} ms")
    parts = {part.__name__: part for part in (targets, large, commands, release)}
    for name in sys.argv[1:] or parts:
        print()
        parts[name]()


if __name__ == "__main__":
    main()

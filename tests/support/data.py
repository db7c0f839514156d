"""The real data, found through MUC_SCORE_DATA, and the official reports in it."""

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from muc_score import Tally

_HEADING = re.compile(r"(TST\S+)\s+key: (\S+)\s+response: (\S+)\s*(?:\[(\w+)\])?")
_ROW = re.compile(r"([A-Za-z][A-Za-z /-]*?)\s+(\d+\s+\d+\|.*)")


def folder() -> Path | None:
    path = Path(os.environ.get("MUC_SCORE_DATA", ""))
    return path if path.name and (path / "muc34").is_dir() else None


def require() -> Path:
    path = folder()
    if path is None:
        print("skipped: set MUC_SCORE_DATA to the folder that holds muc34")
        sys.exit(0)
    return path


class System(NamedTuple):
    site: str
    response: Path
    report: Path


def systems(test_set: str = "tst3") -> list[System]:
    """The two test sets are laid out differently: a folder a site, or a prefix a site."""
    results = require() / "muc34/TEST/RESULTS" / test_set.upper()
    found = []
    for response in sorted(results.rglob(f"*response.{test_set}")):
        prefix = response.name.removesuffix(f"response.{test_set}")
        home = results if prefix else response.parent
        report = next(home.rglob(f"{prefix}scores*.nrad"))
        found.append(System(prefix.rstrip("-").upper() or response.parent.name, response, report))
    return found


class Block(NamedTuple):
    """One pair of templates in a report. An id is None where a side has no template."""

    message_id: str
    key_id: str | None
    response_id: str | None
    rows: dict[str, Tally]


def read_report(path: Path) -> tuple[list[Block], dict[str, Tally]]:
    """The blocks of an official report, and its summary rows."""
    blocks, summary = [], {}
    rows = {}
    for line in path.read_text(encoding="latin-1").splitlines():
        if heading := _HEADING.match(line):
            ids = [None if name in ("*", "<NONE>") else name for name in heading.group(2, 3)]
            rows = {}
            blocks.append(Block(heading[1], *ids, rows))
        elif "TOTAL SLOT SCORES" in line:
            rows = summary
        elif row := _ROW.match(line):
            counts = [int(number) for number in re.findall(r"\d+", row[2])]
            _, _, cor, par, inc, icr, ipa, spu, mis, non = counts[:10]
            rows[row[1]] = Tally(cor, par, inc, spu, mis, min(icr, cor), min(ipa, par), non)
    # A few pairs are printed twice, after a second scoring.
    return list({block[:3]: block for block in blocks}.values()), summary

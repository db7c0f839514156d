"""Writes the HTML report of 10,000 messages with their texts, and times it in a browser.

Usage: python -m benchmarks.report
"""

import shutil
import time
from pathlib import Path

from playwright.sync_api import sync_playwright
from tabulate import tabulate

from benchmarks.timing import COMMAND, SEED, flat_files, peak_memory, saved
from tests.support import generate

MESSAGES = 10_000
QUIET = ["--disable-background-networking", "--disable-component-update"]
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def browsed(path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page()
        steps = {
            "Open": lambda: page.goto(path.as_uri()),
            "Choose a class": lambda: page.click(".bar[data-class=wrong-value]"),
            "Search": lambda: page.fill("#search", "embassy"),
        }
        shown = ""
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            page.wait_for_function("was => shown.textContent !== was", arg=shown)
            page.evaluate(PAINTED)
            yield [name, f"{time.perf_counter() - start:.2f} s"]
            shown = page.text_content("#shown")


def main():
    key, response = generate.run(MESSAGES, SEED)
    files, path = flat_files("report", key, response), Path(saved("report.html", ""))
    texts = saved("texts", generate.texts(key, SEED))
    start = time.perf_counter()
    memory = peak_memory([*COMMAND, "explain", "-k", *files, "--texts", texts, "--html", path])
    seconds = time.perf_counter() - start
    size = path.stat().st_size / 2**20
    written = ["Write", f"{seconds:.1f} s, in {memory:.0f} MB; the file has {size:.0f} MB"]
    print(tabulate([written, *browsed(path)], [f"{MESSAGES:,} messages", "Measured"]))


if __name__ == "__main__":
    main()

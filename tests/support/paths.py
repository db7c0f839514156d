"""Where the examples are."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
KEY = EXAMPLES / "key.txt"
RESPONSE = EXAMPLES / "response.txt"
TEXTS = EXAMPLES / "texts.txt"
FILES = EXAMPLES / "invoices/key.jsonl", EXAMPLES / "invoices/near-misses.jsonl"

"""Splitting text at marks that stand outside parentheses."""

import re

from muc_score.core import limits

_PARENTHESIS = re.compile(r"([()])")
_STRUCTURE = re.compile(r"[()/:]")


def balanced(text: str) -> str:
    """Drop each parenthesis that closes nothing, and close those left open."""
    depth = 0
    kept = []
    for piece in _PARENTHESIS.split(text):
        if piece == "(":
            depth += 1
            limits.NESTING.check(depth)
        elif piece == ")":
            if not depth:
                continue
            depth -= 1
        kept.append(piece)
    return "".join(kept) + ")" * depth


def split_outside(text: str, mark: str) -> list[str]:
    """Split balanced text at each ``/`` or ``:`` that no parenthesis encloses."""
    if "(" not in text:
        return text.split(mark)
    pieces = []
    depth = start = 0
    for found in _STRUCTURE.finditer(text):
        depth += (found[0] == "(") - (found[0] == ")")
        if found[0] == mark and not depth:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]]


def alternatives(text: str) -> list[str]:
    """Return the alternatives in balanced text: ``(A / B) / C`` has three."""
    found = []
    for piece in split_outside(text, "/"):
        piece = piece.strip()
        # In "(A) AND (B)" the outer marks are no pair, and what lies between them is unbalanced.
        if piece[:1] == "(" and piece[-1] == ")" and balanced(piece[1:-1]) == piece[1:-1]:
            found += alternatives(piece[1:-1])
        elif piece:
            found.append(piece)
    return found

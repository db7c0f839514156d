"""The limits that keep the code easy to follow."""

import ast

from radon.complexity import add_inner_blocks, cc_visit
from radon.visitors import Function

from tests.support.paths import ROOT

# Radon also counts comprehensions and boolean operators, which ruff's limit of 10 does not.
MOST_COMPLEXITY = 20


def sources(*folders):
    return [path for folder in folders for path in (ROOT / folder).rglob("*.py")]


def test_no_function_is_too_complex():
    too_complex = [
        f"{path.relative_to(ROOT)}:{block.lineno}: {block.name} has {block.complexity}"
        for path in sources("muc_score", "tests", "benchmarks", "examples")
        for block in add_inner_blocks(cc_visit(path.read_text("utf-8")))
        if isinstance(block, Function) and block.complexity > MOST_COMPLEXITY
    ]
    assert not too_complex


def test_tests_share_only_what_is_in_support():
    imports = [
        f"{path.relative_to(ROOT)}: {node.module}"
        for path in sources("tests")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom)
        and node.module.startswith(("tests", "benchmarks"))
        and not node.module.startswith("tests.support")
    ]
    assert not imports

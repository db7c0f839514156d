"""Reading a list or dictionary that Python or NumPy printed, as pandas leaves them in a CSV."""

import ast
import re
import warnings
from typing import Any

from muc_score.formats.python_data import as_data

_LONGEST = 10**6
_STRING = r"""[bu]?(?:'[^'\\]*+(?:\\.[^'\\]*+)*+'|"[^"\\]*+(?:\\.[^"\\]*+)*+")"""
# The end of one item, and the white space after it if another item follows with no comma between.
_ITEM_END = re.compile(rf"""(?P<end>{_STRING}|[\w.]++|[\])}}])(?P<gap>\s++(?=[-+\w.'"\[({{]))?""")
_CONSTANTS = {"nan": None, "inf": float("inf"), "np.True_": True, "np.False_": False}
# Each of these prints as a call whose first argument is its value.
_WRAPPING_CALL = re.compile(r"array|Decimal|np\.\w+")


def python_literal(text: str) -> Any:
    """Return the data that a text such as ``['a', 'b']`` or ``['a' 'b']`` stands for.

    Raises:
        ValueError: The text is no such thing.
    """
    if len(text) > _LONGEST:
        raise ValueError("too long")
    with_commas = _ITEM_END.sub(lambda item: item["end"] + ("," if item["gap"] else ""), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(with_commas, mode="eval")
        return as_data(ast.literal_eval(_WithoutNumpy().visit(tree)))
    except (SyntaxError, TypeError, MemoryError, RecursionError) as error:
        raise ValueError(str(error)) from None


class _WithoutNumpy(ast.NodeTransformer):
    """Replaces ``array([1], dtype=int)``, ``np.float64(1.5)`` and ``nan`` by plain literals."""

    def visit_Call(self, node: ast.Call) -> Any:
        if len(node.args) == 1 and _WRAPPING_CALL.fullmatch(ast.unparse(node.func)):
            return self.visit(node.args[0])
        return node

    def visit_Name(self, node: ast.Name | ast.Attribute) -> Any:
        name = ast.unparse(node)
        return ast.Constant(_CONSTANTS[name]) if name in _CONSTANTS else node

    visit_Attribute = visit_Name

    def visit_Constant(self, node: ast.Constant) -> Any:
        if node.value is Ellipsis:
            raise ValueError("NumPy has left out the middle of a long list")
        return node

"""Every public name has a docstring with an example, and the example gives what it shows."""

import doctest
import inspect
import shutil

import pytest

import muc_score
from tests.support.paths import EXAMPLES

MODULES = (muc_score, muc_score.ceaf, muc_score.relevancy, muc_score.testing, muc_score.harnesses)
PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in MODULES
    for name in module.__all__
    if not name.isupper()
}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example(name, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text = inspect.cleandoc(PUBLIC[name].__doc__)
    test = doctest.DocTestParser().get_doctest(text, {"muc_score": muc_score}, name, None, None)
    assert test.examples
    assert not doctest.DocTestRunner().run(test).failed

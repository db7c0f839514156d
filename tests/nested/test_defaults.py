"""Where the gold doesn't settle a question, the stricter reading is taken."""

from tests.support.cases import cases_in, check_case


@cases_in("defaults")
def test_case(case, tmp_path):
    check_case(case, tmp_path)

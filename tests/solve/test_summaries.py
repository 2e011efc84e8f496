"""Summary statistics give the key of the data that they summarise."""

import pytest
from numpy.testing import assert_allclose

DATA = "g,x,y\na,1,2\na,3,3\na,2,7\nb,5,1\nb,7,2\nb,5,3\nb,7,6\n"
SUMMARY = """\
{top}
[[class]]
name = "a"
size = 3
mean = [2, 4.0]
{first}
[[class]]
name = "b"
size = 4
mean = [6, 3]
{second}
"""
POOLED = "pooled_covariance = [[1.2, 1], [1, 5.6]]"


def summary(top=POOLED, first="", second=""):
    return SUMMARY.format(top=top, first=first, second=second)


@pytest.mark.parametrize(
    "text",
    [
        summary(),
        summary("Pooled-Covariance = [[1.2], [1, 5.6]]"),
        summary('inverse_covariance = [["140/143"], ["-25/143", "30/143"]]'),
        summary('divisor = "N"\npooled_covariance = [["6/7"], ["5/7", 4]]'),
        summary("", "covariance = [[1], [0.5, 7]]", 'covariance = [["4/3"], ["4/3", "14/3"]]'),
        summary('divisor = "N"', 'covariance = [["2/3"], ["1/3", "14/3"]]', "covariance = [[1], [1, 3.5]]"),
    ],
)
def test_each_form_gives_the_key_of_the_data(saved, record, text):
    options = ["--costs", "1,2", "--point", "4,2"]
    found, expected = record(saved(text, "s.toml"), *options), record(saved(DATA), "--group", "g", *options)
    if "\ncovariance" not in text:
        expected["exact"]["class_covariances"] = None
    assert found["exact"] == expected["exact"]
    assert_allclose(found["regression"]["coefficient"], expected["regression"]["coefficient"])
    assert_allclose(found["points"][0]["determinant_ratios"], expected["points"][0]["determinant_ratios"])
    assert found["apparent_errors"] is found["loo_errors"] is None


def test_without_sizes_the_rules_that_need_them_are_left_out(saved, record, run):
    path = saved(summary(POOLED + "\npoints = [4, 2]").replace("size", "# size"), "s.toml")
    found = record(path)
    assert found["regression"] is None
    assert found["points"][0]["allocations"] == {
        "plug_in": "b",
        "minimax": "b",
        "likelihood_ratio": None,
        "quadratic": None,
    }
    assert "Likelihood" not in run(path).output


def test_an_option_replaces_what_the_file_says(saved, record):
    path = saved(
        summary(POOLED + '\npriors = ["1/3", "2/3"]\ncosts = [[0, 2], [3, 0]]\npoints = [[4, 2]]'), "s.toml"
    )
    found = record(path, "--priors", "proportional", "--ignore", "x2")
    assert found["priors"] == pytest.approx([3 / 7, 4 / 7])
    assert found["costs"] == [[0, 2], [3, 0]]
    assert found["coefficient"] == pytest.approx([-4 / 1.2])
    assert found["points"][0]["values"] == [4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (summary(""), "give just one of"),
        (summary(POOLED + "\nprior = [0.1, 0.9]"), "Did you mean 'priors'?"),
        (summary(second="priors = [0.1, 0.9]"), "belongs above the first [[class]]"),
        (summary("pooled_covariance = [[1, 2], [3, 9]]"), "not symmetric"),
        (summary("pooled_covariance = [[1, 2], [2, 4]]"), "'x2' is a linear function of 'x1'"),
        (summary("pooled_covariance = [[1, 3], [3, 4]]"), "not positive definite"),
        (summary("inverse_covariance = [[1, 2], [2, 4]]"), "singular"),
        (summary("pooled_covariance = [[1, 0], [0, 0]]"), "'x2' must be above 0"),
        (summary("pooled_covariance = [[1, 0], [0, nan]]"), "'nan' is not a number"),
        (summary("pooled_covariance = [1, 0, 1]"), "must be 2 rows of 2 numbers"),
        (summary().replace("[6, 3]", "[6, 3, 5]"), "class 'b': mean must be a list of 2"),
        (summary().replace("size = 4", "size = 1"), "class 'b': size must be"),
        (summary().replace('"b"', '"a"'), "repeated"),
        (summary("", "covariance = [[1], [0.5, 7]]"), "class 'b': covariance must be"),
        ("mean = ", "not valid TOML"),
    ],
)
def test_a_bad_summary_is_refused(saved, refusal, text, message):
    assert message in refusal(saved(text, "s.toml"))

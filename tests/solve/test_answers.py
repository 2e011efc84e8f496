"""Students' numbers. The exercise has l = (−18/11, 18/11), midpoint −126/11, c = log 3 and D² = 72/11."""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm

EXAMPLES = Path(__file__).parents[2] / "examples" / "exercise"
SEEDLINGS = [EXAMPLES / "seedlings.csv", "--group", "site", "--costs", "1,3", "--point", "15,8"]
CORRELATED = """\
pooled_covariance = [[1, 0.90], [0.90, 1]]
[[class]]
mean = [1, 0]
[[class]]
mean = [0, 0]
"""


def as_table(rows):
    lines = [["student", *rows[0]], *([f"s{n}", *row.values()] for n, row in enumerate(rows))]
    return "\n".join(",".join(f'"{cell}"' for cell in line) for line in lines)


@pytest.fixture
def marked(saved, record):
    def mark(exercise=SEEDLINGS, **answers):
        found = record(*exercise, "--answers", saved(as_table([answers]), "answers.csv"))
        return {finding["stage"]: finding for finding in found["answers"][0]["stages"]}

    return mark


def verdicts(findings):
    return [finding["verdict"] for finding in findings.values()]


def test_a_right_script(marked):
    findings = marked(
        mean_1="(13, 8)'",
        S="[[20/9, 1], [1, 20/9]]",
        inverse="0.564 -0.254; -0.254 0.564",
        coefficient="−1,636 1,636",
        regression="-0.166,0.166",
        midpoint="-126 / 11",
        threshold="1.10",
        cut_off="-10.356",
        D="2.56",
        score="-11.45",
        allocation="π2",
        minimax_allocation="Shade",
        likelihood_allocation="2",
        posterior="50 %",
        error_1="0.198",
        error="12.1%",
        apparent_errors="2",
        loo_rate="2/11",
        **{"D²": "6.545"},
    )
    assert verdicts(findings) == ["right"] * 19


@pytest.mark.parametrize(
    ("answers", "slip"),
    [
        ({"covariance": "1.818 0.818 0.818 1.818"}, "wrong divisor: N for N − 2"),
        ({"covariance": "2 0.9 0.9 2"}, "wrong divisor: N − 1 for N − 2"),
        ({"covariance": "20 9 9 20"}, "wrong divisor: 1 for N − 2"),
        ({"d2": "8.000"}, "wrong divisor: N for N − 2"),
        ({"cutoff": "-12.55"}, "inverted cost ratio"),
        ({"cutoff": "-11.45"}, "the costs ignored"),
        ({"cutoff": "-10.98"}, "a logarithm to base 10"),
        ({"d2": "2.56"}, "D for D²"),
        ({"error_1": "0.000952"}, "D² for D"),
        ({"midpoint": "-22.91"}, "the midpoint without its half"),
        ({"inverse": "2.222 -1 -1 2.222"}, "the inverse not divided by the determinant"),
        ({"coefficient": "-1 1", "cutoff": "-10.36"}, "the cut-off not scaled like the coefficient"),
        (
            {"coefficient": "-1 1", "cutoff": "-5.90"},
            "the term for priors and costs not scaled like the coefficient",
        ),
        ({"coefficient": "-1 1", "d2": "4"}, "D² from the rescaled coefficient"),
        (
            {"coefficient": "1 -1", "cutoff": "6.33", "allocation": "sun"},
            "the rule not reversed for a negative scale",
        ),
        ({"d2": "6.9"}, None),
        ({"coefficient": "-1.64 1.20"}, None),
        ({"loo_errors": "3"}, None),
    ],
)
def test_a_wrong_number_is_wrong_and_its_slip_is_named(marked, answers, slip):
    *earlier, last = marked(**answers).values()
    assert (last["verdict"], last["slip"]) == ("wrong", slip)
    assert all(finding["verdict"].startswith("right") for finding in earlier)


def test_a_slip_is_charged_once(marked):
    shown = marked(
        covariance="1.818 0.818 0.818 1.818", coefficient="-2 2", cutoff="-12.90", d2="8", error="0.0941"
    )
    assert verdicts(shown) == ["wrong", "follows", "follows", "follows", "follows"]
    unshown = marked(coefficient="-2 2", cutoff="-12.90", d2="8.00")
    assert verdicts(unshown) == ["right up to scale", "wrong", "follows"]
    assert unshown["cutoff"]["slip"] == "wrong divisor: N for N − 2"
    assert verdicts(marked(cutoff="-12.00", allocation="sun", error_1="0.0678")) == [
        "wrong",
        "follows",
        "follows",
    ]


def test_a_second_slip_is_charged_too(marked):
    assert verdicts(marked(coefficient="-2.00 1.00", d2="6.00", error="0.0881")) == [
        "wrong",
        "follows",
        "wrong",
    ]


@pytest.mark.parametrize("scale", [1e-3, 0.5, 7, -1, -2.5])
def test_a_coefficient_is_right_up_to_scale(marked, scale):
    l, cutoff = 18 / 11 * scale, (np.log(3) - 126 / 11) * scale
    findings = marked(coefficient=f"{-l:.5g} {l:.5g}", cutoff=f"{cutoff:.5g}", d2="6.545", allocation="shade")
    assert verdicts(findings) == ["right up to scale", "right", "right", "right"]
    assert findings["coefficient"]["scale"] == pytest.approx(scale, rel=1e-3)


def test_a_correlation_of_090_allows_503_to_553(saved, marked):
    exercise = [saved(CORRELATED, "s.toml")]
    finding = marked(exercise, covariance="1 0.90 0.90 1", coefficient="5.05 -4.52")["coefficient"]
    assert finding["verdict"] == "within rounding"
    assert [round(finding["allowed"][end][0], 2) for end in ("low", "high")] == [5.03, 5.53]
    for d2, verdict in {
        "5.01": "wrong",
        "5.04": "within rounding",
        "5.52": "within rounding",
        "5.55": "wrong",
    }.items():
        assert verdicts(marked(exercise, d2=d2)) == [verdict]
    assert verdicts(marked([saved("exact = true\n" + CORRELATED, "s.toml")], d2="5.04")) == ["wrong"]


def test_either_allocation_is_accepted_only_near_the_cutoff(marked):
    for point, verdict in (("14.35,8", "within rounding"), ("15,8", "wrong")):
        findings = marked([*SEEDLINGS[:-1], point], coefficient="-1.64 1.64", allocation="sun")
        assert findings["allocation 1"]["verdict"] == verdict


@pytest.mark.parametrize(
    ("answers", "remark"),
    [
        ({"d2": "about six"}, "not read as 1 number"),
        ({"coefficient": "1 2 3"}, "not read as 2 numbers"),
        ({"allocation": "cloud"}, "not the name of a class"),
        ({"error": "0"}, "too few figures"),
        ({"cutoff": "1.099"}, "threshold of V"),
        ({"coefficient": "see sheet", "d2": "5.123"}, "may follow from the coefficient"),
        ({"covariance": "1.0 1.0 1.0 1.0", "d2": "5.123"}, "singular"),
    ],
)
def test_what_cannot_be_judged_is_unclear(marked, answers, remark):
    last = list(marked(**answers).values())[-1]
    assert last["verdict"] == "unclear"
    assert remark in last["remark"]


@pytest.mark.parametrize("shown", [slice(None), slice(3, None), slice(2, None, 2)])
def test_honest_rounding_is_never_wrong(saved, record, shown):
    random = np.random.default_rng(0)
    for _ in range(4):
        first, second = np.round(random.normal(5, 1, (2, 12, 3)) @ (np.eye(3) + 0.3), 1)
        second = second + 1
        lines = [
            f"{name},{','.join(map(str, row))}"
            for name, rows in zip("ab", (first, second), strict=True)
            for row in rows
        ]
        scripts = []
        for decimals, in_inverse in ((2, 2), (3, 3), (4, 4), (3, 9), (4, 3)):
            one, two = np.round([first.mean(axis=0), second.mean(axis=0)], decimals)
            pooled = np.round((np.cov(first.T) + np.cov(second.T)) / 2, decimals)
            l = np.round(np.round(np.linalg.inv(pooled), in_inverse) @ (one - two), decimals)
            d2, cutoff = np.round([l @ (one - two), l @ (one + two) / 2], decimals)
            stages = {"mean 1": one, "mean 2": two, "S": pooled, "l": l, "cutoff": cutoff, "d2": d2}
            stages["error"] = norm.cdf(-np.sqrt(d2) / 2)
            scripts.append(
                {
                    k: " ".join(f"{x:.{decimals}f}" for x in np.ravel(v))
                    for k, v in list(stages.items())[shown]
                }
            )
        data, answers = saved("\n".join(["g,x,y,z", *lines])), saved(as_table(scripts), "answers.csv")
        found = record(data, "--group", "g", "--answers", answers)["answers"]
        assert {f["verdict"] for s in found for f in s["stages"]} <= {
            "right",
            "within rounding",
            "right up to scale",
        }


@pytest.mark.parametrize(
    "answers",
    [
        {"d2": "D^2 = 72/11 ≈ 6.55."},
        {"cutoff": "(10.36)"},
        {"error_2": "4.376 × 10⁻²"},
        {"error_2": "4.376*10^(-2)"},
        {"allocation": "Shade."},
    ],
)
def test_an_answer_is_read_as_students_write_it(marked, answers):
    assert verdicts(marked(**answers)) == ["right"]


def test_an_error_rate_may_come_from_a_printed_table(marked):
    finding = marked(SEEDLINGS[:3], d2="6.5455", error_1=f"{norm.cdf(-1.28):.5f}")["error 1"]
    assert (finding["verdict"], finding["remark"]) == ("within rounding", "if Φ was read from a table")


def test_the_further_an_answer_without_working_is_off_the_less_rounding_excuses_it(marked):
    found = [marked(d2=d2)["d2"]["verdict"] for d2 in ("6.5800", "6.6200", "6.8000")]
    assert found == ["within rounding", "unclear", "wrong"]


def test_what_rests_on_an_unclear_stage_is_not_called_wrong(marked):
    assert verdicts(marked(cutoff="see sheet", allocation="sun")) == ["unclear", "unclear"]


def test_several_classes(saved, marked):
    exercise = [saved("g,x\na,0\na,2\nb,3\nb,5\nc,7\nc,9\n"), "--group", "g", "--point", "5"]
    findings = marked(
        exercise,
        S="1.00",
        coefficient_2="4.00",
        constant_2="-8.00",
        d2_1_3="24.5",
        allocation="b",
        error_2="0.223",
    )
    assert verdicts(findings) == ["wrong", "follows", "follows", "right", "right", "right"]
    assert findings["covariance"]["slip"] == "wrong divisor: N for N − 3"
    assert verdicts(marked(exercise, allocation="c", posterior="0.014 0.838 0.146")) == ["wrong", "wrong"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Quiz 3\nEmail;Name;Coefficient 2;Coefficient 1;D^2\nx@y;Ann;1,636;-1,636;6,545\n"),
        ("a.toml", "[Ann]\ncoefficient = [-1.636, 1.636]\nd2 = 6.545\n"),
        ("Ann.toml", 'coefficient = ["-18/11", "18/11"]\nd2 = 6.545\n'),
    ],
)
def test_other_layouts(saved, record, name, text):
    (script,) = record(*SEEDLINGS, "--answers", saved(text, name))["answers"]
    assert script["student"] == "Ann"
    assert [(f["stage"], f["verdict"]) for f in script["stages"]] == [
        ("coefficient", "right"),
        ("d2", "right"),
    ]


@pytest.mark.parametrize(("d2", "status"), [("6.545", 0), ("9.99", 1), ("?", 3), ("", 2)])
def test_the_exit_status(saved, run, d2, status):
    assert run(*SEEDLINGS, "--answers", saved(f"student,d2\nAnn,{d2}\n")).exit_code == status

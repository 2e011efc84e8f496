"""Time `stepcheck grade` on a generated class: `python -m benchmarks.grading [STUDENTS]`.

Each answer has 20 steps on four questions. Students differ in their letters, the order of their terms and
in which way round they write each scalar product, and about one answer in five has a slip.
"""

import csv
import json
import random
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.process import run_python

Line = Sequence[tuple[str, str]]
"""Terms, each a coefficient and a product in which `.` stands for a transpose."""

_W = r"\Sigma^{-1}"
_GIVENS = [r"x, a, b, \beta \in \mathbb{R}^p", r"\Sigma \succ 0", r"X \in \mathbb{R}^{n \times p}"]
_GIVENS += [r"y \in \mathbb{R}^n", r"\lambda > 0"]
_LETTERS: tuple[dict[str, str], ...] = (
    {},
    {},
    {},
    {"a": "u", "b": "v"},
    {"x": "z", r"\Sigma": "C"},
    {r"\beta": "w", r"\lambda": "t"},
)


def _line(text: str) -> Line:
    terms = re.findall(r"([+-]\S*) (\S+)", text.replace("W", _W + "~").replace("B", r"\beta~"))
    return [(number.replace("h", r"\frac12").replace("L", r"\lambda"), product) for number, product in terms]


_CHAINS = [
    [_line(text) for text in chain]
    for chain in (
        (
            "-h (x-a).W(x-a) +h (x-b).W(x-b)",
            "-h x.W(x-a) +h a.W(x-a) +h x.W(x-b) -h b.W(x-b)",
            "-h x.Wx + a.Wx -h a.Wa +h x.Wx - b.Wx +h b.Wb",
            "+ a.Wx - b.Wx -h a.Wa +h b.Wb",
            "+ (a-b).Wx -h a.Wa +h b.Wb",
            "+ (a-b).Wx -h (a-b).W(a+b)",
        ),
        (
            "+ (y-XB).(y-XB) +L B.B",
            "+ y.(y-XB) - (XB).(y-XB) +L B.B",
            "+ y.y - y.XB - (XB).y + (XB).XB +L B.B",
            "+ y.y -2 y.XB + (XB).XB +L B.B",
            "+ y.y -2 y.XB + B.X.XB +L B.B",
            r"+ y.y -2 y.XB + B.(X.X+\lambda~I)B",
        ),
        (
            "+ (a+b).W(a+b) + (a-b).W(a-b) -4 a.Wx",
            "+ a.W(a+b) + b.W(a+b) + a.W(a-b) - b.W(a-b) -4 a.Wx",
            "+ a.Wa +2 a.Wb + b.Wb + a.W(a-b) - b.W(a-b) -4 a.Wx",
            "+2 a.Wa +2 a.Wb +2 b.Wb -2 a.Wb -4 a.Wx",
            "+2 a.Wa +2 b.Wb -4 a.Wx",
            "+2 a.W(a-2x) +2 b.Wb",
        ),
        (
            r"+ (x-Wa).\Sigma(x-Wa) - a.Wa",
            r"+ x.\Sigma(x-Wa) - (Wa).\Sigma(x-Wa) - a.Wa",
            r"+ x.\Sigma~x - x.a - a.(x-Wa) - a.Wa",
            r"+ x.\Sigma~x - x.a - a.x + a.Wa - a.Wa",
            r"+ x.\Sigma~x -2 a.x",
            r"+ x.(\Sigma~x-2a)",
        ),
    )
]


def _latex(line: Line, transpose: str = "^T") -> str:
    return (
        " ".join(f"{number} {product}" for number, product in line)
        .replace(".", transpose + " ")
        .replace("~", " ")
    )


def _rubric() -> str:
    tables = (
        {"name": f"Q{number}", "marks": 5, "given": _GIVENS, "start": _latex(chain[0])}
        | {"milestones": [_latex(chain[2]), _latex(chain[4])], "goal": _latex(chain[-1])}
        for number, chain in enumerate(_CHAINS, 1)
    )
    rows = (
        ["[[question]]", *(f"{key} = {json.dumps(value)}" for key, value in each.items())] for each in tables
    )
    return "\n\n".join("\n".join(each) for each in rows)


def _varied(line: Line, rng: random.Random) -> Line:
    def mirrored(product: str) -> str:
        found = re.fullmatch(rf"(\w|\([^()]*\))\.({re.escape(_W)}~)?(\w|\([^()]*\))", product)
        return f"{found[3]}.{found[2] or ''}{found[1]}" if found and rng.random() < 0.5 else product

    return rng.sample([(number, mirrored(product)) for number, product in line], len(line))


def _answer(rng: random.Random) -> tuple[str, int]:
    """With the mark that it should get."""
    transpose, letters = rng.choice(["'", "^T", r"^\top"]), rng.choice(_LETTERS)
    sections, slips = [], 0
    for number, chain in enumerate(_CHAINS, 1):
        lines = [list(_varied(line, rng)) for line in chain]
        if rng.random() < 0.05:
            line, slips = lines[rng.randrange(1, len(lines))], slips + 1
            line[0] = ({"+": "-", "-": "+"}[line[0][0][0]] + line[0][0][1:], line[0][1])
        rows = " \\\\\n&= ".join(_latex(line, transpose) for line in lines)
        rows = re.sub(r"\\[A-Za-z]+|[a-z]", lambda name: letters.get(name[0], name[0]), rows)
        sections.append(f"\\section*{{Question {number}}}\n\\begin{{align*}}\n&{rows}\n\\end{{align*}}\n")
    return "\n".join(sections), 5 * len(_CHAINS) - slips


def _write_class(folder: Path, students: int) -> list[int]:
    rng = random.Random(students)
    (folder / "rubric.toml").write_text(_rubric())
    (folder / "class").mkdir()
    answers = [_answer(rng) for _ in range(students)]
    for number, (text, _) in enumerate(answers):
        (folder / "class" / f"student{number:04}.tex").write_text(text)
    return [mark for _, mark in answers]


def main(sizes: Sequence[int] = (1, 300)) -> None:
    print("students  wall s  CPU s  peak MB of each of 3 processes  marked as planted  CPU s with --html")
    for students in sizes:
        with TemporaryDirectory() as name:
            folder = Path(name)
            expected = _write_class(folder, students)
            files = (folder / "rubric.toml", folder / "class", "--out", folder / "marks")
            cost = run_python("-m", "stepcheck", "grade", *files, "--jobs", 2, "--format", "json")
            rows = csv.DictReader((folder / "marks" / "gradebook.csv").read_text().splitlines())
            pages = run_python("-m", "stepcheck", "grade", *files, "--jobs", 2, "--html")
        right = sum(row["score"] == str(mark) for row, mark in zip(rows, expected, strict=True))
        figures = f"{cost.wall:6.1f}  {cost.cpu:5.1f}  {cost.megabytes:30.0f}  {right:17}  {pages.cpu:17.1f}"
        print(f"{students:8}  {figures}")


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:]] or (1, 300))

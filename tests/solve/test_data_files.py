"""A table as people save it gives the key of the clean one, or a message that names the place."""

import re
import zipfile

import pytest

CLEAN = """\
kind,mass,length
wild,1204.5,3.25
wild,1310.25,2.5
wild,1122,-0.75
wild,1250.5,1.125
farm,990.5,4.5
farm,1010.75,5.25
farm,1105,3.5
"""
LINES = CLEAN.splitlines()
CONTINENTAL = CLEAN.replace(",", ";").replace(".", ",")


def with_column(heading, cell):
    return "\n".join(f"{cell(n) if n else heading},{line}" for n, line in enumerate(LINES))


def numbers_of(found):
    return [found[name] for name in ("classes", "coefficient", "cutoff", "d2", "apparent", "leave_one_out")]


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": "Fish of two kind s\n" + CLEAN.replace(",", "    "),
    "decimal commas": CONTINENTAL,
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "thousands": re.sub(r",1(\d{3}[.\d]*)", r',"1,\1"', CLEAN),
    "continental thousands": re.sub(r";1(\d{3})", r";1.\1", CONTINENTAL),
    "spaced thousands": re.sub(r";1(\d{3})", ";1\u00a0\\1", CONTINENTAL),
    "titles": "Fish, by kind\nkind\nGrouped by,kind\n\n" + CLEAN,
    "titles and decimal commas": "Fish, 2024;;\n;;\n" + CONTINENTAL,
    "units and a footnote": CLEAN.replace("length\n", "length\n,g,cm\n") + "\nSource: made up in 2024\n",
    "comments": CLEAN.replace("farm,990", "# second day\nfarm,990"),
    "empty rows and columns": "".join(f",{line},,\r\n,,,,\r\n" for line in LINES),
    "header twice": CLEAN.replace("farm,990", "Kind,Mass,Length\nfarm,990"),
    "letter case": CLEAN.replace("kind", " KIND ").replace("wild,1122", " Wild ,1122"),
    "typeset minus": CLEAN.replace("-", "−"),
    "numbered": with_column("ID", lambda n: 100 + n),
    "numbered by class": with_column("Sample no.", lambda n: n % 4),
    "index without a heading": with_column("", lambda n: n - 1),
    "from R": with_column("", lambda n: f'"{n}"')[1:].replace(",", " "),
    "named": with_column("fish", lambda n: f"F{n}"),
    "dates": with_column("caught", lambda n: f"{n}.3.2024"),
    "dates as serial numbers": with_column("Date", lambda n: 45000 + n * n),
    "totals": CLEAN + "Total,7993.5,19.375\nMean,1141.9,2.8\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "remarks": with_column("remark", lambda n: "thin" * (n == 2)),
}


@pytest.mark.parametrize("name", SAME)
def test_another_way_to_save_it_changes_nothing(saved, record, name):
    clean = record(saved(CLEAN), "--group", "kind")
    assert numbers_of(record(saved(SAME[name]), "--group", "kind")) == numbers_of(clean)


@pytest.mark.parametrize("typed", [{}, {"1204.5": "1.204,5", "1122": "1.122"}])
def test_a_workbook_is_read_from_the_sheet_that_has_the_column(tmp_path, saved, record, typed):
    def cell(text):
        is_number = re.fullmatch(r"[-\d.]+", text) and text not in typed
        text = typed.get(text, text)
        return f"<c><v>{text}</v></c>" if is_number else f'<c t="inlineStr"><is><t>{text}</t></is></c>'

    with zipfile.ZipFile(tmp_path / "fish.xlsx", "w") as book:
        sheets = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>' for n in (1, 2))
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        links = "".join(
            f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in (1, 2)
        )
        main = f'<Relationship Id="b" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{sheets}</sheets></workbook>')
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for n, lines in ((1, ["Read me"]), (2, ["Fish", *LINES[:-1], LINES[-1] + ",,weighed twice"])):
            rows = "".join(f"<row>{''.join(map(cell, line.split(',')))}</row>" for line in lines)
            book.writestr(f"xl/worksheets/{n}.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")
    clean = record(saved(CLEAN), "--group", "kind")
    assert numbers_of(record(tmp_path / "fish.xlsx", "--group", "kind")) == numbers_of(clean)


def test_what_is_left_out_is_said_and_can_be_asked_for(saved, record):
    path = saved(with_column("id", lambda n: n * n))
    assert "'id' names the rows" in record(path, "--group", "kind")["notes"][0]
    assert record(path, "--group", "kind", "--variables", "Length,id")["variables"] == ["length", "id"]
    assert record(path, "--group", "kind", "--ignore", "mass")["variables"] == ["length"]


def test_a_variable_that_happens_to_count_is_kept(saved, record):
    assert record(saved(with_column("age", str)), "--group", "kind")["variables"][0] == "age"


def test_the_order_of_the_classes_sets_the_sign(saved, record):
    one, other = (record(saved(CLEAN), "--group", "kind", "--classes", c) for c in ("wild,farm", "FARM,wild"))
    assert other["classes"] == ["farm", "wild"]
    assert other["cutoff"] == pytest.approx(-one["cutoff"])


def test_short_labels_that_differ_in_case_are_asked_about(saved, record, refusal):
    path = saved("g,x\nAA,1\nAA,2\nAa,4\nAa,6\nbb,7\nbb,9\n")
    assert "row 4: is 'Aa' the class 'AA'?" in refusal(path, "--group", "g")
    assert record(path, "--group", "g", "--classes", "AA,Aa,bb")["sizes"] == [2, 2, 2]
    assert record(path, "--group", "g", "--classes", "AA,bb")["sizes"] == [4, 2]


def test_an_ambiguous_comma_is_asked_about(saved, record, refusal):
    path = saved('g,x\na,"1,200"\na,"1,400"\nb,"2,100"\nb,"2,500"\n')
    assert "row 2, column 'x': 1,200 may be" in refusal(path, "--group", "g")
    assert record(path, "--group", "g", "--decimal", "point")["means"] == [[1300], [2300]]
    assert record(path, "--group", "g", "--decimal", "comma")["means"][1] == pytest.approx([2.3])


def test_a_class_may_be_called_average(saved, record):
    assert record(saved(CLEAN.replace("farm", "average")), "--group", "kind")["sizes"] == [4, 3]


REFUSED = [
    ("kind;x\na;990\na;1.204\nb;1.310\nb;1.500\n", "row 3, column 'x': 1.204 may be a decimal or thousands"),
    (CLEAN.replace("1122", ""), "row 4, column 'mass': the value is missing"),
    (CLEAN.replace("1122", "NaN"), "row 4, column 'mass': the value is missing"),
    (CLEAN.replace("1105,3.5", ","), "row 8, column 'mass': the value is missing"),
    (CLEAN.replace(",3.5", ""), "row 8, column 'length': the value is missing"),
    (CLEAN.replace("1122", "1l22"), "row 4, column 'mass': '1l22' is not a number"),
    (CLEAN.replace("1122", "11_22"), "'11_22' is not a number"),
    (CLEAN.replace("1122", "inf"), "'inf' is not a number"),
    (CLEAN.replace("1122", "1e200"), "row 4, column 'mass': 1e+200 is beyond"),
    (CLEAN.replace("wild,1122", ",1122"), "row 4, column 'kind': the class is missing"),
    (CLEAN.replace("wild,1122", "wlid,1122"), "row 4 is the only one of class 'wlid'"),
    (CLEAN.replace("1204.5", "1204,5"), "row 2 has more cells"),
    (CLEAN.replace("farm", "wild"), "only the class 'wild'"),
    (CLEAN.replace("length", "mass"), "more than one column is called 'mass'"),
    (CLEAN.replace("kind", "sort"), "Row 1 has 'sort', 'mass' and 'length'"),
    (LINES[0], "nothing under the header"),
    (with_column("depth", lambda n: f"{n} m"), "row 2, column 'depth': '1 m' is not a number"),
    (with_column("tank", lambda n: 0.1), "column 'tank' is constant, so S is singular"),
    (with_column("tank", lambda n: 0.1 + (n > 4)), "column 'tank' is constant within each class"),
    (
        with_column("twice", lambda n: 2 * float(LINES[n].split(",")[2]) + 0.1),
        "column 'length' is a linear function of 'twice'.",
    ),
    ("kind,x,y,z\na,1,2,3\na,2,1,5\nb,4,4,4\nb,1,7,2\n", "need at least 5 observations, and there are 4"),
    ("kind,x\na,1\na,3\nb,0\nb,4\n", "have the same mean"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_bad_data_is_refused_with_its_place(saved, refusal, text, message):
    assert message in refusal(saved(text), "--group", "kind")


@pytest.mark.parametrize(
    "options",
    [
        ["--priors", "0.25,0.75", "--costs", "2,5"],
        ["--priors", "1/4 3/4", "--costs", "0,2;5,0"],
        ["--priors", "Farm=75%, wild=25%", "--costs", "farm=5,wild=2"],
    ],
)
def test_priors_and_costs_move_the_cutoff(saved, record, options):
    found = record(saved(CLEAN), "--group", "kind", *options)
    assert found["cutoff"] - found["midpoint"] == pytest.approx(2.0149030205)  # log(0.75 × 5 / (0.25 × 2))


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--priors", "0.3,0.6", "add up to 0.9"),
        ("--priors", "0,1", "above 0"),
        ("--priors", "0,3;0,7", "a point for decimals"),
        ("--priors", "wild=0.5,tame=0.5", "no class 'tame'"),
        ("--costs", "1,-2", "above 0"),
        ("--costs", "1,2;3,4", "diagonal"),
        ("--point", "1", "give 2 numbers"),
        ("--point", "1,x", "'x' is not a number"),
        ("--classes", "wild,tame", "no class 'tame'"),
        ("--ignore", "mass,length", "no column of numbers"),
        ("--report", "key.docx", "must end in"),
    ],
)
def test_a_bad_option_is_refused(saved, refusal, option, value, message):
    assert message in refusal(saved(CLEAN), "--group", "kind", option, value)


def test_new_points_are_matched_to_the_variables_by_name(saved, record):
    new = saved("Caught today\nLength;tag;MASS\n1,5;T1;1300\n5;T2;1000\n", "new.csv")
    points = record(saved(CLEAN), "--group", "kind", "--new", new, "--point", "length=2,mass=1200")["points"]
    assert [(p["name"], p["values"], p["allocations"]["plug_in"]) for p in points] == [
        ("1", [1200, 2], "wild"),
        ("T1", [1300, 1.5], "wild"),
        ("T2", [1000, 5], "farm"),
    ]

import pytest

from stepcheck.errors import InputError
from stepcheck.tables import read_table


def table_of(tmp_path, text, name="table.csv"):
    (tmp_path / name).write_text(text)
    return read_table(tmp_path / name)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " "])
def test_the_separator_is_found(tmp_path, separator):
    table = table_of(tmp_path, "a,b\n1.5,2\n3,4\n".replace(",", separator))
    assert table.separator == separator
    assert [row.cells for row in table.rows] == [["a", "b"], ["1.5", "2"], ["3", "4"]]


def test_decimal_commas_are_not_separators(tmp_path):
    assert table_of(tmp_path, "a;b\n1,5;2,5\n3,5;4,5\n").rows[1].cells == ["1,5", "2,5"]


def test_spaces_before_a_cell_are_kept_on_request(tmp_path):
    assert table_of(tmp_path, 'a, "b,c"\n  d,e\n').rows[0].cells == ["a", "b,c"]
    assert read_table(tmp_path / "table.csv", verbatim=True).rows[1].cells == ["  d", "e"]


def test_a_row_has_the_number_of_its_first_line(tmp_path):
    table = table_of(tmp_path, 'sep=;\na;b\n\n"two\nlines";1\nlast;2\n')
    assert [row.number for row in table.rows] == [2, 3, 4, 6]


@pytest.mark.parametrize(
    ("name", "text", "cause"), [("a.csv", " \n", "empty"), ("a.xlsx", "x", "spreadsheet")]
)
def test_an_unusable_file_is_refused_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        table_of(tmp_path, text, name)

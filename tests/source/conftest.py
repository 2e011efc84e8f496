import pytest

from stepcheck.reading.latex.source.loading import read_document


@pytest.fixture
def book(tmp_path):
    """Writes a repository's files, and reads the first."""

    def read(files):
        (tmp_path / ".git").mkdir(exist_ok=True)
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return read_document(tmp_path / next(iter(files)))

    return read

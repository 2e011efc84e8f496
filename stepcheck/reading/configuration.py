"""`stepcheck.toml`: the preambles, the given files and the exclusions that hold for a folder's documents."""

from dataclasses import dataclass
from fnmatch import fnmatch
from os.path import normpath
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.toml import read_toml

FILE_NAME = "stepcheck.toml"
_KEYS = ("preamble", "given", "exclude")


@dataclass(frozen=True)
class Configuration:
    files: tuple[Path, ...] = ()  # that it was read from
    preambles: tuple[Path, ...] = ()
    givens: tuple[Path, ...] = ()
    excluded: tuple[tuple[Path, str], ...] = ()  # patterns, each with the folder that it is relative to

    def excludes(self, path: Path) -> bool:
        """A pattern that names a folder covers all that is in it."""
        for folder, pattern in self.excluded:
            if (whole := _absolute(path)).is_relative_to(folder):
                inside = whole.relative_to(folder)
                names = [each.as_posix() for each in (inside, *inside.parents[:-1])]
                if any(fnmatch(name, pattern) or fnmatch(f"/{name}", pattern) for name in names):
                    return True
        return False


class Configurations:
    """Those of the folders above a document add up, outermost first, as far as the top of its repository."""

    def __init__(self) -> None:
        self._known: dict[Path, Configuration] = {}

    def of(self, document: Path) -> Configuration:
        return self._in(_absolute(document).parent)

    def _in(self, folder: Path) -> Configuration:
        if folder not in self._known:
            is_top = folder == folder.parent or _is_repository(folder)
            outer = Configuration() if is_top else self._in(folder.parent)
            self._known[folder] = _extended(outer, folder) if (folder / FILE_NAME).is_file() else outer
        return self._known[folder]


def _absolute(path: Path) -> Path:
    return Path(normpath(path.absolute()))


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").exists()


def _extended(outer: Configuration, folder: Path) -> Configuration:
    here = Path.cwd()
    file = (folder.relative_to(here) if folder.is_relative_to(here) else folder) / FILE_NAME
    table = read_toml(file, on_escape="Write paths with forward slashes")
    for key, value in table.items():
        if key not in _KEYS:
            raise InputError(f"{file}: {key!r} is not a setting. The settings are {', '.join(_KEYS)}")
        if not isinstance(value, list) or not all(
            isinstance(each, str) and each.isprintable() for each in value
        ):
            raise InputError(f'{file}: {key} must be a list of paths, as in {key} = ["name"]')
    preambles, givens = (
        [_named(file, key, name) for name in table.get(key, [])] for key in ("preamble", "given")
    )
    patterns = [(folder, Path(normpath(pattern)).as_posix()) for pattern in table.get("exclude", [])]
    return Configuration(
        (*outer.files, file),
        (*outer.preambles, *preambles),
        (*outer.givens, *givens),
        (*outer.excluded, *patterns),
    )


def _named(file: Path, key: str, name: str) -> Path:
    """A repository from someone else must not make `check` print this machine's other files."""
    path = file.parent / name
    repository = next(filter(_is_repository, file.resolve().parents), None)
    if repository and not path.resolve().is_relative_to(repository):
        raise InputError(f"{file}: the {key} {name} lies outside the repository")
    if not path.is_file():
        raise InputError(f"{file}: the {key} {name} is no file")
    return path

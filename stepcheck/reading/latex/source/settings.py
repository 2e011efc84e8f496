r"""The macros that a build's settings define: YAML front matter and project files, and MathJax's table.

>>> mathjax_definitions(r'macros: {RR: "\\mathbb{R}", sq: ["(#1)^2", 1]}')
'\\newcommand{\\RR}{\\mathbb{R}}\n\\newcommand{\\sq}[1]{(#1)^2}'
"""

import re
from collections.abc import Iterator

from stepcheck.reading.latex.source.scanner import Scan
from stepcheck.reading.latex.source.tex import define
from stepcheck.span import Span

_FILE_KEYS = re.compile(r"(?:include.)?(?:in.header|before.body)|extra_javascript|mathjax_config_file")
_MAY_MATTER = re.compile(rf"\\|[Mm]acros|{_FILE_KEYS.pattern}")
_STRING = r"""r?(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_TABLE = re.compile(r"""[Mm]acros["']?\]?\s*[:=]\s*\{""")
_ENTRY = re.compile(
    r"""(?:[\s,]++|(?://|#).*)*+r?["']?\\*(?P<name>[A-Za-z]+)["']?\s*:\s*"""
    rf"(?:(?P<plain>{_STRING})|\[\s*(?P<body>{_STRING})\s*(?:,\s*(?P<count>\d)\s*)?(?:,\s*(?P<default>{_STRING})\s*)?,?\s*\])"
)
_ESCAPE = re.compile(r"""\\([\\"'])""")
_DEFINING_STRING = re.compile(rf"""r?("{{3}}|'{{3}})(?s:.*?)\1|{_STRING}""")


def apply_settings(text: str, span: Span, scan: Scan) -> None:
    """Take the macros of some YAML, and those of the files that it puts in the header."""
    if not _MAY_MATTER.search(text):
        return
    import yaml  # slow to load, and most documents do not need it

    try:
        # This loader builds only text, lists and tables.
        found = list(_definitions(yaml.load(text, yaml.BaseLoader), "", set()))
    except (yaml.YAMLError, RecursionError):
        found = [(False, text)]
    for is_file, value in found:
        if is_file:
            scan.files.load(value, span, scan)
        else:
            define(value, span.path, scan)


def _definitions(value: object, key: str, seen: set[int]) -> Iterator[tuple[bool, str]]:
    """LaTeX, and the names of files. `seen` keeps aliases from multiplying the work."""
    if isinstance(value, str):
        if "\\" in value:
            yield False, f"{mathjax_definitions(value)}\n{value}"
        elif _FILE_KEYS.fullmatch(key):
            yield True, value
    elif id(value) not in seen:
        seen.add(id(value))
        if isinstance(value, list) and all(isinstance(line, str) and "\\" in line for line in value):
            yield False, "\n".join(value)
        elif isinstance(value, list):
            for each in value:
                yield from _definitions(each, key, seen)
        elif isinstance(value, dict):
            for name, each in value.items():
                is_entry = key.lower().endswith("macros") or (key == "math" and name.startswith("\\"))
                if is_entry and (definition := _entry(name, each)):
                    yield False, definition
                else:
                    yield from _definitions(each, key if name == "file" else name, seen)


def _entry(name: str, value: object) -> str:
    match value:
        case str(body) | {"macro": str(body)} | [str(body)]:
            return _definition(name, body)
        case [str(body), str(count)]:
            return _definition(name, body, count)
        case [str(body), str(count), str(default)]:
            return _definition(name, body, count, default)
    return ""


def mathjax_definitions(code: str) -> str:
    """The `macros` tables of some JavaScript or Python, as LaTeX. The code is not run."""
    definitions = []
    for table in _TABLE.finditer(code):
        position = table.end()
        while entry := _ENTRY.match(code, position):
            default = entry["default"] and _unquoted(entry["default"])
            body = _unquoted(entry["plain"] or entry["body"])
            definitions.append(_definition(entry["name"], body, entry["count"], default))
            position = entry.end()
    return "\n".join(definitions)


def python_definitions(code: str) -> str:
    """Those of Sphinx's `conf.py`: its MathJax table, and the preambles in its strings."""
    strings = (match[0] for match in _DEFINING_STRING.finditer(code))
    preambles = [
        _unquoted(each) for each in strings if re.search(r"\\(?:\w*command|def|Declare|usepackage)", each)
    ]
    return "\n".join([*preambles, mathjax_definitions(code)])


def _unquoted(string: str) -> str:
    quoted = string.removeprefix("r")
    width = 3 if quoted[:3] in ('"""', "'''") else 1
    return quoted[width:-width] if quoted != string else _ESCAPE.sub(r"\1", quoted[width:-width])


def _definition(name: str, body: str, count: str | None = None, default: str | None = None) -> str:
    """KaTeX and MyST do not count the parameters, so the highest that is used says how many there are."""
    count = count or max(re.findall(r"#(\d)", body), default="")
    options = "".join(f"[{option}]" for option in (count or None, default) if option is not None)
    command = "\\" + name.lstrip("\\")
    return rf"\newcommand{{{command}}}{options}{{{body}}}"

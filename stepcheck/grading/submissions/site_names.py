"""What Canvas and Moodle put in the name of a file that they export.

>>> owner, own_name = read_site_name("de_la_cruz_LATE_701_9001_hw.tex")
>>> owner.name, owner.number, own_name
('de_la_cruz', '701', 'hw.tex')
"""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath

from stepcheck.grading.marks import SiteOwner

_CANVAS_FILE = r"_(?:[1-9]\d*_(?=.)|(?=(?:text|link)\.html$))"
# A Canvas name is in lower case and may hold `_`. A short number that ends it is a group's, as in team_1.
_CANVAS_NAME = r"(?:[a-z0-9_]|[^\x00-\x7f])+?(?:_\d\d?)?"
_PATTERNS = (
    # The default group has no number.
    ("moodle", re.compile(r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_(?:[a-z]+(?:_|$))?")),
    ("canvas", re.compile(rf"(?:LATE_|late_)?(?P<name>anon_[A-Za-z0-9]{{5}}){_CANVAS_FILE}")),
    ("canvas", re.compile(rf"(?P<name>{_CANVAS_NAME})_(?:LATE_|late_)?(?P<number>[1-9]\d*){_CANVAS_FILE}")),
)


def owners(names: Iterable[str]) -> dict[str, SiteOwner]:
    """The owner of each file of one folder that a course site named.

    Canvas gives each file a number of its own, so set_3_2024_ann.tex and set_3_2024_bo.tex are not its.
    """
    found = {name: read for name in names if (read := read_site_name(name))}
    prefixes = {name: (name.removesuffix(own), PurePath(name).suffix) for name, (_, own) in found.items()}
    counts = Counter(prefixes.values())
    return {
        name: owner
        for name, (owner, own) in found.items()
        if owner.site != "canvas" or counts[prefixes[name]] == 1 or own in ("text.html", "link.html")
    }


def read_site_name(name: str) -> tuple[SiteOwner, str] | None:
    """Whose file it is, and the name that they gave it. None if no course site named it."""
    for site, pattern in _PATTERNS:
        if match := pattern.match(name):
            return SiteOwner(site, match["name"], match.groupdict().get("number")), name[match.end() :]
    return None

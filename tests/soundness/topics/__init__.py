"""What each topic adds to the generator. Every file here is found, and may define any of these:

VALID, TEMPTING, BOUNDS, STATEMENTS   laws with holes, as in `laws`
GIVENS                                lists of alternative givens, of which a pair takes one from each
TRAPS                                 false claims, as in `traps`
terms(maker, shape, part)             ways to make a term of this shape, where `part(shape)` makes an operand
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules


@cache
def defined(name):
    """Each topic's value of the name, by topic."""
    modules = {topic.name: import_module(f"{__name__}.{topic.name}") for topic in iter_modules(__path__)}
    return {topic: getattr(module, name) for topic, module in modules.items() if hasattr(module, name)}


def rows(name):
    return [row for table in defined(name).values() for row in table]

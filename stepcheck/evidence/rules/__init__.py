"""The value of each operator, a file for each topic. Importing a file enters its rules in `evaluate`."""

from importlib import import_module
from pkgutil import iter_modules

for _topic in iter_modules(__path__):
    import_module(f"{__name__}.{_topic.name}")

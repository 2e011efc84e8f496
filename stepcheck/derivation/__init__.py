"""Derivations written in Python, a link and a reason a line. Writing one judges nothing; `verify` does."""

from stepcheck.derivation.board import Derivation, Erratum, Part
from stepcheck.derivation.chains import Argument, Chain, Link, Result

__all__ = ["Argument", "Chain", "Derivation", "Erratum", "Link", "Part", "Result"]

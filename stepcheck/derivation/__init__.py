"""Derivations written in Python, a link and a reason a line. Writing one judges nothing; `verify` does."""

from stepcheck.derivation.board import Derivation, Part
from stepcheck.derivation.chains import Argument, Chain, Link, Result
from stepcheck.derivation.errata import Erratum

__all__ = ["Argument", "Chain", "Derivation", "Erratum", "Link", "Part", "Result"]

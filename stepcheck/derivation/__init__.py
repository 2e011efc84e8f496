"""Derivations written in Python, a link and a reason a line. Writing one judges nothing; `verify` does.

>>> from stepcheck.terms import Count, matrix
>>> A = matrix("A", Count("n"), Count("p"))
>>> derivation = Derivation("gram")
>>> chain = derivation.chain((A.T * A).T).eq(A.T * A, "transpose a product")
>>> [str(link.verdict) for link in derivation.verify().links]
['proved']
"""

from stepcheck.derivation.builder import Derivation, Part
from stepcheck.derivation.chains import Argument, Chain, DerivationLink, Result
from stepcheck.derivation.errata import Erratum

__all__ = ["Argument", "Chain", "Derivation", "DerivationLink", "Erratum", "Part", "Result"]

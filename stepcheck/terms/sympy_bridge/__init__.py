"""To and from ordinary SymPy.

>>> import sympy
>>> from stepcheck.terms import from_sympy, scalar, to_sympy
>>> sympy.solve(to_sympy(2 * scalar("a") - 1))
[1/2]
>>> print(from_sympy(sympy.Trace(sympy.MatrixSymbol("A", 2, 2).inv())))
\\operatorname{tr}(A^{-1})
"""

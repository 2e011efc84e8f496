"""What it costs to take the derivations' closed forms into SymPy and back."""

from functools import partial

import sympy

import derivations
from benchmarks.steps import time_steps
from stepcheck import terms as t


def closed_forms() -> dict[str, t.Term]:
    links = (link for name in derivations.NAMES for link in derivations.load(name).links)
    sides = (link.statement.right for link in links if isinstance(link.statement, t.Relation))
    unworked = {t.Trait.AVERAGES, t.Trait.CALCULUS, t.Trait.CAPTURES}
    plain = dict.fromkeys(side for side in sides if unworked.isdisjoint(t.traits_in(side)))
    return {f"form {number}": side for number, side in enumerate(plain)}


if __name__ == "__main__":
    forms = closed_forms()
    time_steps("To SymPy", {name: partial(t.to_sympy, form) for name, form in forms.items()})
    exported = {name: t.to_sympy(form) for name, form in forms.items()}
    readable = {name: each for name, each in exported.items() if not each.has(sympy.FunctionMatrix)}
    time_steps("From SymPy", {name: partial(t.from_sympy, each) for name, each in readable.items()})

"""A change of variable, for a binder or a derivative whose variable is no plain name, as in dz_i or ∂σ²."""

from stepcheck import terms
from stepcheck.reading.elaborate.constraints import NotRead


def as_variable(body: terms.Term, moving: terms.Term) -> tuple[terms.Term, terms.Var]:
    """`body` in terms of a plain name that stands for `moving`, and that name."""
    if isinstance(moving, terms.Var):
        return body, moving
    if isinstance(moving, terms.Count | terms.Index):
        if any(moving in terms.free_names(part) for part in terms.walk(body) if hasattr(part, "size")):
            raise NotRead(f"the size ${moving}$ is not understood as a variable here")
        return terms.substitute(body, {moving: terms.Var(moving.name)}), terms.Var(moving.name)
    name = terms.Var(
        f"({moving})" if isinstance(moving, terms.Add | terms.Mul) else f"{{{moving}}}", moving.shape
    )
    changed = terms.replace(body, moving, name)
    match moving:
        case terms.Pow(terms.Var() as base, terms.Number(2)) if base.is_scalar:
            return terms.substitute(_halved(changed, base, name), {base: terms.Sqrt(name)}), name
        case terms.Member(family) if not _reaches(changed, family):
            return changed, name
        case terms.Member():
            pass
        case _:
            parts = (each for each in terms.free_names(moving) if isinstance(each, terms.Var | terms.Family))
            if changed is not body and set(parts).isdisjoint(terms.free_names(changed)):
                return changed, name
    raise NotRead(f"${moving}$ is not understood as a variable here")


def _halved(body: terms.Term, base: terms.Var, square: terms.Var) -> terms.Term:
    """σ⁴ as (σ²)², which needs no root."""
    for part in terms.walk(body):
        if isinstance(part, terms.Pow) and part.base is base and (power := terms.literal(part.exponent)):
            body = terms.replace(body, part, square ** (power / 2)) if power % 2 == 0 else body
    return body


def _reaches(body: terms.Term, family: terms.Family) -> bool:
    """Whether a sum runs over the family, and so may meet any member."""
    return any(
        isinstance(part, terms.Series) and family in terms.free_names(part) for part in terms.walk(body)
    )

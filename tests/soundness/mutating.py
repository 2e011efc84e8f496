"""Small changes to a claim or its givens, of the kinds that people make by mistake."""

from stepcheck import terms as t

_SIGNS = {"=": ["<"], "!=": [">"], "<": [">"], "<=": ["<", ">="], ">": ["<"], ">=": [">", "<="]}
_WEAKER = {">": [">=", "!="], "<": ["<=", "!="], "succ": ["succeq"], ">=": ["!="], "=": ["!="]}


def filled(node, values):
    """Unlike substitution, this lets a sum capture an index, which holes rely on."""
    if node in values:
        return values[node]
    return node.map(lambda child: filled(child, values))


def changed_once(node, random, variants):
    """The node with one of `variants(part)` in place of one part, if any fits."""
    for _ in range(12):
        path = _random_path(node, random)
        if options := variants(path[-1][0]):
            new = random.choice(options)
            for (parent, _), (_, place) in zip(path[-2::-1], path[:0:-1], strict=True):
                new = parent.func(*parent.children[:place], new, *parent.children[place + 1 :])
            if not new.misfit and new != node:
                return new
    return node


def _random_path(node, random):
    paths, pending = [], [((node, 0),)]
    while pending:
        paths.append(path := pending.pop())
        parent = path[-1][0]
        pending += [(*path, (child, k)) for k, child in enumerate(parent.children) if _is_open(parent, k)]
    return random.choice(paths)


def _is_open(parent, place):
    """Bound variables and the names of families and functions are not terms to change."""
    if isinstance(parent, t.Integral | t.Gradient):
        return place == 0
    if parent.children[place] in t.binding(parent)[0]:
        return False
    if isinstance(parent, t.Proportional):
        return place < 2
    return not isinstance(parent.children[place], t.Family | t.Function)


def slips(node):
    if isinstance(node, t.Relation):
        return [t.Relation(node.left, sign, node.right) for sign in _SIGNS.get(node.operator, ["succ"])]
    if isinstance(node, t.Implies):
        return [t.Implies(node.conclusion, node.premise)]
    if not isinstance(node, t.Term):
        return []
    found = [-node, 2 * node, *(child for child in node.children[:1] if _is_like(child, node))]
    if node.shape.is_square:
        found += [node.inv, node**2, node + 1 if node.is_scalar else node.T]
    if isinstance(node, t.Add | t.Mul) and len(parts := node.children) > 1:
        found += [type(node)(parts[1:]), type(node)(parts[:-1]), type(node)(parts[::-1])] * 2
    return [_lone(term) for term in found if _is_like(term, node)]


def _lone(term):
    return term.children[0] if isinstance(term, t.Add | t.Mul) and len(term.children) == 1 else term


def _is_like(part, node):
    return isinstance(part, t.Term) and not part.misfit and part.shape == node.shape


def rearrangements(node):
    """Other ways to write the same term."""
    if not isinstance(node, t.Term):
        return []
    found = [node.T.T, t.Neg(t.Neg(node))]
    match node:
        case t.Add(parts):
            found += [t.Add(parts[::-1])] * 3
        case t.Mul((first, t.Add(parts))):
            found += [t.Add(tuple(t.Mul((first, part)) for part in parts))] * 6
        case t.Mul(parts):
            found += [t.Mul(tuple(part.T for part in parts[::-1])).T] * 3
        case t.Pow(base, t.Number(2)):
            found += [t.Mul((base, base))] * 6
        case t.Abbreviation() if not isinstance(node, t.Between):
            found += [node.meaning] * 3
    return found


def weakened(givens, random):
    """The givens with one of them dropped, or made weaker."""
    place = random.randrange(len(givens))
    return [
        *givens[:place],
        *random.choice([[], *([g] for g in _weaker(givens[place]))]),
        *givens[place + 1 :],
    ]


def _weaker(given):
    match given:
        case t.Relation(left, sign, right):
            return [t.Relation(left, weaker, right) for weaker in _WEAKER.get(sign, ())]
        case t.Distributed(subject, t.Normal(mean, covariance)):
            return [t.Distributed(subject, t.Moments(mean, covariance))]
        case t.ForAll(body, index, first, last):
            return [
                t.ForAll(body, index, first + 1, last),
                *(t.ForAll(b, index, first, last) for b in _weaker(body)),
            ]
    return []

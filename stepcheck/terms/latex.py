"""Terms and statements as LaTeX."""

from stepcheck.terms.node import Node


def to_latex(node: Node) -> str:
    return f"{type(node).__name__}{node.fields}" if node.children else str((*node.fields, "pi")[0])

r"""The symbols of LaTeX itself, amsmath and amssymb, each with its character and its kind.

The parser reads a character as its command. The writers let no other command reach a report.

>>> SYMBOLS["≤"].tex, SYMBOLS[r"\sum"].character
('\\le', '∑')
"""

from string import ascii_letters, digits
from typing import Literal, NamedTuple

GlyphKind = Literal[
    "letter", "digit", "other", "binary", "relation", "open", "close", "comma", "large", "function", "space"
]


class Glyph(NamedTuple):
    tex: str
    character: str
    kind: GlyphKind


_COMMANDS: dict[GlyphKind, str] = {
    "letter": """alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι
        kappa κ lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ
        varphi φ chi χ psi ψ omega ω ell ℓ imath ı jmath ȷ""",
    "other": """Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω infty ∞
        partial ∂ nabla ∇ prime ′ top ⊤ bot ⊥ dagger † emptyset ∅ varnothing ∅ forall ∀ exists ∃ neg ¬
        dots … ldots … cdots ⋯ vdots ⋮ ddots ⋱ vert | Vert ‖ | ‖ % % # # & & _ _ checkmark ✓ square □
        blacksquare ■ hbar ℏ angle ∠ triangle △ backslash \\""",
    "binary": """pm ± mp ∓ times × cdot ⋅ div ÷ ast ∗ star ⋆ circ ∘ bullet ∙ otimes ⊗ oplus ⊕ odot ⊙ cup ∪
        cap ∩ setminus ∖ wedge ∧ land ∧ vee ∨ lor ∨ intercal ⊺""",
    "relation": """le ≤ leq ≤ leqslant ⩽ ge ≥ geq ≥ geqslant ⩾ ne ≠ neq ≠ approx ≈ equiv ≡ sim ∼ simeq ≃
        propto ∝ succ ≻ succeq ⪰ prec ≺ preceq ⪯ ll ≪ gg ≫ in ∈ notin ∉ ni ∋ subset ⊂ subseteq ⊆ supset ⊃
        supseteq ⊇ mid ∣ perp ⟂ parallel ∥ to → rightarrow → leftarrow ← gets ← mapsto ↦ longrightarrow ⟶
        leftrightarrow ↔ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ Longrightarrow ⟹ implies ⟹
        Longleftarrow ⟸ Longleftrightarrow ⟺ iff ⟺ therefore ∴ because ∵ triangleq ≜ doteq ≐ gtrless ≷
        lessgtr ≶ cong ≅""",
    "open": "{ { lbrace { lvert | lVert ‖ langle ⟨ lfloor ⌊ lceil ⌈",
    "close": "} } rbrace } rvert | rVert ‖ rangle ⟩ rfloor ⌋ rceil ⌉",
    "large": "sum ∑ prod ∏ int ∫ iint ∬ oint ∮ bigcup ⋃ bigcap ⋂",
}
_CHARACTERS: dict[GlyphKind, str] = {
    "letter": ascii_letters,
    "digit": digits,
    "other": "./!?|@",
    "binary": "+",
    "relation": "=<>:",
    "open": "([",
    "close": ")]",
    "comma": ",;",
}
_FUNCTIONS = """log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan det dim ker deg
    gcd arg max min sup inf lim limsup liminf Pr"""
_SPACES = {",": "\u2009", ":": "\u2009", ";": " ", " ": " ", "quad": "\u2003", "qquad": "\u2003\u2003"}


def _symbols() -> dict[str, Glyph]:
    found = [Glyph("-", "−", "binary"), Glyph("*", "∗", "binary"), Glyph(":=", ":=", "relation")]
    found += [Glyph(letter, letter, kind) for kind, letters in _CHARACTERS.items() for letter in letters]
    for kind, table in _COMMANDS.items():
        words = table.split()
        found += [
            Glyph("\\" + name, shown, kind) for name, shown in zip(words[::2], words[1::2], strict=True)
        ]
    found += [Glyph("\\" + name, name, "function") for name in _FUNCTIONS.split()]
    by_character = {s.character: s for s in reversed(found) if not s.character.isascii()}
    found += [Glyph("\\" + name, space, "space") for name, space in _SPACES.items()]
    symbols = by_character | {symbol.tex: symbol for symbol in found}
    aliases = {"~": "\\ ", "·": r"\cdot", "µ": r"\mu", "≔": ":=", r"\coloneqq": ":=", r"\colon": ":"}
    aliases |= {r"\lt": "<", r"\gt": ">", r"\dotsc": r"\dots", r"\dotsb": r"\cdots", "•": r"\bullet"}
    return symbols | {alias: symbols[name] for alias, name in aliases.items()}


SYMBOLS = _symbols()
"""By how it is typed: as a command, or as a character."""

DELIMITERS = frozenset("()[]{}|‖⟨⟩⌊⌋⌈⌉")

ACCENTS = {
    r"\bar": ("\u0304", "¯"),
    r"\overline": ("\u0304", "‾"),
    r"\hat": ("\u0302", "ˆ"),
    r"\widehat": ("\u0302", "ˆ"),
    r"\tilde": ("\u0303", "˜"),
    r"\widetilde": ("\u0303", "˜"),
    r"\dot": ("\u0307", "˙"),
    r"\ddot": ("\u0308", "¨"),
    r"\check": ("\u030c", "ˇ"),
    r"\vec": ("\u20d7", "→"),
    r"\underline": ("\u0332", "_"),
}
"""Each as a combining character, and standing alone."""

FONTS = {
    r"\mathbf": "BOLD",
    r"\boldsymbol": "BOLD ITALIC",
    r"\mathbb": "DOUBLE-STRUCK",
    r"\mathcal": "SCRIPT",
    r"\mathfrak": "FRAKTUR",
    r"\mathsf": "SANS-SERIF",
    r"\mathtt": "MONOSPACE",
    r"\mathit": "ITALIC",
    r"\mathrm": "",
}
"""Each with its name among Unicode's mathematical alphabets."""

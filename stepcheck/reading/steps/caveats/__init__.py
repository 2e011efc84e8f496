"""The reasons not to accuse a step that fails on numbers, in the order in which they are tried.

Each says how strong the grounds of a slip may be and still be outweighed by it. A caveat only weakens.
"""

from collections.abc import Callable
from typing import NamedTuple

from stepcheck.reading.steps.attempts import Excuse
from stepcheck.reading.steps.caveats import context, names, notation
from stepcheck.reading.steps.slips import Grounds, Suspect


class Caveat(NamedTuple):
    outweighs: Grounds
    test: Callable[[Suspect], Excuse | str | None]


AGAINST_REFUTING = (
    Caveat(Grounds.PINNED, notation.doubtful_reading),
    Caveat(Grounds.PINNED, notation.other_reading),
    Caveat(Grounds.PINNED, notation.unsaid_constant),
    Caveat(Grounds.PINNED, notation.restricted_indices),
    Caveat(Grounds.PINNED, notation.unsized_constant),
    Caveat(Grounds.PINNED, notation.prime_on_scalars),
    Caveat(Grounds.PINNED, context.cut_short),
    Caveat(Grounds.PINNED, context.unread_description),
    Caveat(Grounds.PINNED, notation.other_logarithm),
    Caveat(Grounds.SIGN, names.other_parametrisation),
    Caveat(Grounds.PINNED, names.unsaid_in_a_model),
    Caveat(Grounds.SIGN, notation.across_a_sentence),
    Caveat(Grounds.SIGN, notation.differentials),
    Caveat(Grounds.SIGN, notation.label_for_a_power),
    Caveat(Grounds.SIGN, notation.conjugate_transpose),
    Caveat(Grounds.SIGN, notation.order_symbol),
    Caveat(Grounds.SIGN, names.numbers_put_in),
    Caveat(Grounds.EDIT, notation.number_in_brackets),
    Caveat(Grounds.EDIT, notation.deviation_for_variance),
    Caveat(Grounds.EDIT, context.reused_name),
    Caveat(Grounds.EDIT, context.other_roots),
    Caveat(Grounds.SIGN, notation.words_for_a_name),
    Caveat(Grounds.SIGN, context.one_of_a_system),
    Caveat(Grounds.SIGN, context.listed_values),
    Caveat(Grounds.EDIT, context.another_value),
    Caveat(Grounds.EDIT, context.further_condition),
    Caveat(Grounds.EDIT, context.dropped_assumption),
    Caveat(Grounds.EDIT, notation.unwritten_limits),
    Caveat(Grounds.EDIT, notation.several_arguments),
    Caveat(Grounds.EDIT, notation.inexact_words),
    Caveat(Grounds.EDIT, names.hypothesis_in_words),
    Caveat(Grounds.EDIT, names.unsaid_given),
    Caveat(Grounds.EDIT, names.unnamed_size),
    Caveat(Grounds.EDIT, notation.objective_named),
    Caveat(Grounds.EDIT, notation.permuted_index),
    Caveat(Grounds.EDIT, context.other_members),
    Caveat(Grounds.EDIT, context.unestablished_line),
    Caveat(Grounds.NEIGHBOURS, context.unread_line),
    Caveat(Grounds.NEIGHBOURS, context.unread_citation),
    Caveat(Grounds.SAME_NAMES, context.idle_premise),
    Caveat(Grounds.SAME_NAMES, context.earlier_equation),
    Caveat(Grounds.SAME_NAMES, names.rounded_numbers),
    Caveat(Grounds.SAME_NAMES, names.unsaid_count),
    Caveat(Grounds.SAME_NAMES, names.guessed_chance),
    Caveat(Grounds.SAME_NAMES, names.unexplained_bar),
    Caveat(Grounds.SAME_NAMES, names.vanishing_terms),
    Caveat(Grounds.SAME_NAMES, names.kindred_names),
)
AGAINST_A_MISFIT = (
    Caveat(Grounds.PINNED, notation.other_reading),
    Caveat(Grounds.PINNED, notation.entrywise),
    Caveat(Grounds.PINNED, notation.row_for_a_column),
    Caveat(Grounds.EDIT, context.new_name),
    Caveat(Grounds.SAME_NAMES, context.old_shape),
    Caveat(Grounds.SAME_NAMES, notation.prime_for_a_name),
)

"""Short ordered lists of threshold rules, drawn from a small decision tree."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

BOUND_COSTS = (0.001, 0.02)
"""A test must put two rows right to be worth reading, or a share of accuracy within this range."""


class Bound(NamedTuple):
    measure: str
    at_most: bool
    limit: float

    def holds(self, table: dict[str, NDArray[Any]]) -> NDArray[Any]:
        return table[self.measure] <= self.limit if self.at_most else table[self.measure] > self.limit


class Rule(NamedTuple):
    outcome: str
    bounds: tuple[Bound, ...]


def decision_list(table: dict[str, NDArray[Any]], outcomes: Sequence[str], most_rules: int) -> list[Rule]:
    """Rules of which the first that holds decides. The last has no bounds."""
    from sklearn.tree import DecisionTreeClassifier

    # A little towards equal classes: enough for a rare type to earn a rule, but not to swamp the rest.
    weights = {outcome: count**-0.3 for outcome, count in Counter(outcomes).items()}
    model = DecisionTreeClassifier(
        max_leaf_nodes=most_rules,
        min_samples_leaf=max(2, len(outcomes) // 1000),
        class_weight=weights,
        random_state=0,
    ).fit(np.column_stack(list(table.values())), outcomes)
    tree, names = model.tree_, list(table)

    def rules_under(node: int) -> list[Rule]:
        if tree.children_left[node] < 0:
            return [Rule(str(model.classes_[tree.value[node].argmax()]), ())]
        low, high = rules_under(tree.children_left[node]), rules_under(tree.children_right[node])
        name, low_first = names[tree.feature[node]], len(low) <= len(high)
        bound = Bound(name, low_first, _rounded(tree.threshold[node], table[name]))
        # Whatever reaches the second branch's rules has failed this bound, so they need not test it.
        first, second = (low, high) if low_first else (high, low)
        return [*(Rule(outcome, (bound, *bounds)) for outcome, bounds in first), *second]

    truth = np.array(outcomes)
    row_weights = np.array([weights[outcome] for outcome in outcomes])

    cost = float(np.clip(2 / len(outcomes), *BOUND_COSTS))

    def merit(rules: list[Rule]) -> float:
        taken = zip(rules, decided_by(rules, table, len(truth)), strict=True)
        right = sum(row_weights[rows & (truth == rule.outcome)].sum() for rule, rows in taken)
        return float(right / row_weights.sum()) - cost * sum(len(rule.bounds) for rule in rules)

    rules = rules_under(0)
    while merit(simpler := max(_simplifications(rules), key=merit, default=rules)) > merit(rules):
        rules = simpler
    return rules


def decided_by(rules: Sequence[Rule], table: dict[str, NDArray[Any]], count: int) -> Iterator[NDArray[Any]]:
    """For each rule, the rows that it is the first to hold of."""
    left = np.ones(count, bool)
    for rule in rules:
        taken = np.logical_and.reduce([left, *(bound.holds(table) for bound in rule.bounds)])
        left = left & ~taken
        yield taken


def _rounded(limit: float, values: NDArray[Any]) -> float:
    """With as few figures as move at most one value in a hundred to its other side."""
    *shorter, longest = (float(f"{limit:.{figures}g}") for figures in (2, 3, 4))
    return next((s for s in shorter if ((values <= s) != (values <= limit)).mean() <= 0.01), longest)


def _simplifications(rules: list[Rule]) -> Iterator[list[Rule]]:
    """The list with one rule, or one bound, left out."""
    for place, (outcome, bounds) in enumerate(rules[:-1]):
        before, after = rules[:place], rules[place + 1 :]
        yield before + after
        for kept in combinations(bounds, len(bounds) - 1):
            if kept:
                yield [*before, Rule(outcome, kept), *after]

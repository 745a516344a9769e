"""Which itemsets to mine for the rules that are wanted."""

from contextlib import suppress

import numpy as np

from ifthen.learners.association.deriving import Wanted, focused_antecedents, rules_within
from ifthen.learners.association.miner import Miner, TooManyError
from ifthen.learners.association.results import lists_at
from ifthen.learners.association.workspace import ALL, MINIMAL, Lattice
from ifthen.search.bitsets import Ints

# Up to so many consequents get a search each, which meets only the sets that go with them.
_FEW_CONSEQUENTS = 64


class RuleSearch:
    def __init__(self, miner: Miner, wanted: Wanted, longest: int, most: int) -> None:
        self._miner, self._wanted, self._most = miner, wanted, most
        self._longest = min(longest, wanted.longest_antecedent + wanted.longest_consequent)

    def at(self, least: int) -> tuple[Lattice, Ints]:
        """The sets, and for each rule the nodes of its two sides and its count."""
        if consequents := self._few_consequents(least):
            return self._one_by_one(consequents, least)
        allowed = self._wanted.in_antecedent | self._wanted.in_consequent
        lattice = self._miner.lattice(least, self._most, self._longest, ALL, allowed)
        return lattice, rules_within(lattice, self._wanted, self._most)

    def _few_consequents(self, least: int) -> Lattice | None:
        wanted = self._wanted
        if not wanted.in_consequent.all() and self._longest > 1:
            longest = min(wanted.longest_consequent, self._longest - 1)
            with suppress(TooManyError):
                return self._miner.lattice(
                    least, _FEW_CONSEQUENTS, longest, ALL, wanted.in_consequent
                )
        return None

    def _one_by_one(self, consequents: Lattice, least: int) -> tuple[Lattice, Ints]:
        wanted, nodes = self._wanted, np.arange(len(consequents.parents), dtype=np.int32)
        members = lists_at(consequents, nodes, np.arange(len(wanted.in_consequent)))
        lattices, rules, n_nodes = [consequents], [np.zeros((0, 3), np.int32)], len(nodes)
        for node in nodes[1:].tolist():
            own, allowed = members.at(node), wanted.in_antecedent.copy()
            allowed[own] = False
            longest = min(wanted.longest_antecedent, self._longest - len(own))
            room, kind = self._most + len(nodes) - n_nodes, ALL if wanted.redundant else MINIMAL
            lattice = self._miner.lattice(
                least, max(room, 0), longest, kind, allowed, self._miner.having(own)
            )
            kept = focused_antecedents(lattice, wanted)
            rules.append(
                np.column_stack([kept + n_nodes, np.full_like(kept, node), lattice.counts[kept]])
            )
            lattices.append(lattice._replace(parents=lattice.parents + n_nodes))
            n_nodes += len(lattice.parents)
        return Lattice(*map(np.concatenate, zip(*lattices, strict=True))), np.concatenate(rules)

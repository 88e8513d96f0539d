"""A ledger's entries, added up. The result depends on which entries there are, and not on their order or repetition."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatch
from itertools import combinations, count

from rebut.case import confidence as maths
from rebut.case.beliefs import Belief, Contradiction, Gap, Snapshot
from rebut.case.claims import SIDES
from rebut.case.copies import copy_groups
from rebut.case.ledger import Bearing, Entry, GapOpened, GapResolved, GoalSet, Linked, Observed


class Graph:
    def __init__(self, trust: Mapping[str, float] | None = None, sides: Sequence[str] = SIDES) -> None:
        self._trust = trust or {}
        self.sides = sides
        self.entries: dict[str, Entry] = {}
        self.observations: dict[str, Observed] = {}
        self.numbers: dict[str, int] = {}  # By observation: the number of the belief that it was last part of.
        self._bearings: defaultdict[str, dict[str, set[Bearing]]] = defaultdict(dict)  # By topic, then observation.

    def apply(self, entries: Iterable[Entry]) -> list[Entry]:
        """Add entries to the graph, and return those that were new."""
        new = {entry.digest: entry for entry in entries}
        new = {digest: entry for digest, entry in new.items() if digest not in self.entries}
        self.entries |= new
        for change in (entry.change for entry in new.values() if isinstance(entry.change, Observed)):
            name = change.id
            self.observations[name] = max(change, self.observations.get(name, change), key=self._precedence)
            self._bearings[change.topic].setdefault(name, set()).add(Bearing(change.side, change.against))
        return list(new.values())

    def without(self, sources: Collection[str], observations: Collection[str] = ()) -> "Graph":
        """Return the graph as it would be had these sources and observations never been read."""
        left = Graph(self._trust, self.sides)
        left.entries, left.numbers = dict(self.entries), dict(self.numbers)
        left.observations = {
            name: observation
            for name, observation in self.observations.items()
            if observation.source not in sources and name not in observations
        }
        for topic, bearings in self._bearings.items():
            left._bearings[topic] = {name: found for name, found in bearings.items() if name in left.observations}
        return left

    def keep_ids(self, beliefs: Iterable[Belief]) -> None:
        """Fix the ids of a topic's beliefs from now on. If two are fused, the lower id lasts."""
        self.numbers |= {name: int(belief.id[1:]) for belief in beliefs for name in belief.observations}

    def about(self, topic: str) -> set[str]:
        return set(self._bearings[topic])

    def snapshot(self, topic: str | None = None, tried: Mapping[str, int] | None = None) -> Snapshot:
        """View the whole graph, or what bears on one topic.

        A topic's new beliefs are numbered on from the last, best first.
        """
        changes = [entry.change for entry in self.entries.values()]
        links = [
            change
            for change in changes
            if isinstance(change, Linked) and self.observations.keys() >= set(change.between)
        ]
        group_of = _groups(self.observations, (link.between for link in links if link.relation == "same"))
        clashes = _clashes(links, group_of)
        beliefs = self._beliefs(group_of, [pair for pair, confirmed in clashes.items() if confirmed], topic)
        name_of = {belief.id: belief.id for belief in beliefs} if topic is None else self._numbered(beliefs)
        text_of = {belief.id: belief.text for belief in beliefs}
        contradictions = [
            Contradiction(
                beliefs=(name_of[first], name_of[second]),
                texts=(text_of[first], text_of[second]),
                status="confirmed" if is_confirmed else "possible",
            )
            for (first, second), is_confirmed in sorted(clashes.items())
            if first in name_of and second in name_of
        ]
        for belief in beliefs:
            belief.id = name_of[belief.id]
        gaps = _gaps(
            changes, topic, {observation: belief.id for belief in beliefs for observation in belief.observations}
        )
        return Snapshot(
            goals=sorted(
                {change.text for change in changes if isinstance(change, GoalSet) and topic in (None, change.topic)}
            ),
            beliefs=beliefs,
            contradictions=contradictions,
            gaps=gaps,
            clarity=maths.clarity(beliefs, contradictions, gaps, self.sides),
            moves=maths.moves(beliefs, contradictions, gaps, tried or {}, self.sides),
        )

    def _numbered(self, beliefs: Sequence[Belief]) -> dict[str, str]:
        fresh = count(max(self.numbers.values(), default=0) + 1)
        taken: set[int] = set()
        names = {}
        for belief in beliefs:
            kept = {self.numbers[name] for name in belief.observations if name in self.numbers} - taken
            number = min(kept) if kept else next(fresh)
            taken.add(number)
            names[belief.id] = f"B{number}"
        return names

    def _beliefs(
        self, group_of: Mapping[str, str], conflicts: Sequence[tuple[str, ...]], topic: str | None
    ) -> list[Belief]:
        members: defaultdict[str, list[str]] = defaultdict(list)
        for name, group in sorted(group_of.items()):
            members[group].append(name)
        rivals: defaultdict[str, list[str]] = defaultdict(list)
        for first, second in conflicts:
            rivals[first] += members[second]
            rivals[second] += members[first]
        wanted = set(members) if topic is None else {group_of[name] for name in self.about(topic)}
        wanted |= {group_of[name] for group in wanted for name in rivals[group]}
        beliefs = [self._belief(group, members[group], rivals[group], topic) for group in wanted]
        return sorted(beliefs, key=lambda belief: (-belief.confidence, belief.id))

    def _belief(self, name: str, members: list[str], rivals: list[str], topic: str | None) -> Belief:
        statements = sorted((self.observations[member] for member in members), key=self._precedence, reverse=True)
        weights = self._independent(members)
        support, opposition = math.fsum(weights), math.fsum(self._independent(rivals))
        amount = maths.amount(support + opposition)
        direction = support / (support + opposition) if support else 0
        confidence = round(direction * amount, 4)
        topics = list(self._bearings) if topic is None else [topic]
        bearing = self._most_voted(
            vote for at in topics for member in members for vote in self._bearings[at].get(member, ())
        )
        return Belief(
            id=name,
            text=statements[0].text,
            side=bearing.side,
            against=bearing.against,
            kind=statements[0].kind,
            confidence=confidence,
            tier=maths.tier(confidence),
            direction=round(direction, 4),
            amount=round(amount, 4),
            support=round(support, 4),
            opposition=round(opposition, 4),
            independent_sources=len(weights),
            sources=sorted({statement.source for statement in statements}),
            evidence=list(
                {(quote.source, quote.start): quote for said in statements for quote in said.evidence}.values()
            ),
            observations=members,
        )

    def _most_voted(self, votes: Iterable[Bearing]) -> Bearing:
        """Return the commonest bearing on one of this graph's sides. A tie gives none."""
        ranked = Counter(vote for vote in votes if (vote.side or vote.against) in self.sides).most_common(2)
        if not ranked or (len(ranked) == 2 and ranked[0][1] == ranked[1][1]):
            return Bearing()
        return ranked[0][0]

    def _independent(self, names: Sequence[str]) -> list[float]:
        """Return one weight for each origin: a source together with all that copy its words."""
        said = {name: self.observations[name] for name in names}
        quoted = {name: " ".join(sentence.quote for sentence in statement.evidence) for name, statement in said.items()}
        one_source = [(one, other) for one, other in combinations(said, 2) if said[one].source == said[other].source]
        copies = one_source + [(first, other) for first, *others in copy_groups(quoted) for other in others]
        weights: dict[str, float] = {}
        for name, origin in _groups(said, copies).items():
            weights[origin] = max(weights.get(origin, 0), self._weight(said[name]))
        return list(weights.values())

    def _weight(self, statement: Observed) -> float:
        source = statement.source
        matching = [pattern for pattern in self._trust if pattern in source or fnmatch(source, pattern)]
        trust = self._trust[max(sorted(matching), key=len)] if matching else 1
        return maths.KIND_WEIGHTS[statement.kind] * statement.confidence * trust

    def _precedence(self, statement: Observed) -> tuple[float, int, int, str]:
        """Rank a statement for speaking for its belief: the weightiest wins, and then the briefest."""
        return self._weight(statement), len(statement.evidence), -len(statement.text), statement.model_dump_json()


def _groups(names: Iterable[str], links: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Map each name to its group of linked names, which is called after its least member."""
    parent = {name: name for name in names}

    def root(name: str) -> str:
        while parent[name] != name:
            parent[name] = parent[parent[name]]
            name = parent[name]
        return name

    for pair in links:
        least, other = sorted(map(root, pair))
        parent[other] = least
    return {name: root(name) for name in parent}


def _clashes(links: Iterable[Linked], group_of: Mapping[str, str]) -> dict[tuple[str, ...], bool]:
    """Map each pair of groups that conflict to whether that is confirmed."""
    clashes: dict[tuple[str, ...], bool] = {}
    for link in links:
        pair = tuple(sorted({group_of[name] for name in link.between}))
        if link.relation != "same" and len(pair) == 2:
            clashes[pair] = clashes.get(pair, False) or link.relation == "contradicts"
    return clashes


def _gaps(changes: Sequence[object], topic: str | None, belief_of: Mapping[str, str]) -> list[Gap]:
    opened = sorted(
        (change for change in changes if isinstance(change, GapOpened) and topic in (None, change.topic)),
        key=lambda gap: (gap.text, gap.side or ""),
    )
    answers: defaultdict[str, set[str]] = defaultdict(set)
    for change in changes:
        if isinstance(change, GapResolved):
            answers[change.gap].update(belief_of[name] for name in change.by if name in belief_of)
    return [
        Gap(
            id=name,
            text=gap.text,
            side=gap.side,
            status="resolved" if answers[name] else "open",
            resolved_by=sorted(answers[name]),
        )
        for name, gap in {gap.id: gap for gap in opened}.items()
    ]

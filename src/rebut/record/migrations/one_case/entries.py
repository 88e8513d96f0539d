"""Turning the entries of revision 0004 into today's. One `Inquiry` follows a question from run to run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from rebut.record.migrations.one_case.old_runs import Json, OldRun, digest

_NOTABLE = 0.05  # A lighter effect had no part in a verdict.


@dataclass
class Inquiry:
    """What has been entered about one question so far."""

    id: str
    claims: dict[str, Json] = field(default_factory=dict)
    question: Json | None = None
    typed: list[str] = field(default_factory=list)  # The options and requirements that a person added as news.
    copies: list[list[str]] = field(default_factory=list)
    struck: dict[str, list[str]] = field(default_factory=dict)

    def carried_on(self) -> "Inquiry":
        """Return a copy for the next run, so that two branches do not see each other's entries."""
        return replace(self, claims=dict(self.claims))

    def converted(self, entries: Sequence[Json], run: OldRun, earlier: "Inquiry | None" = None) -> list[Json]:
        """Convert a run's own entries. `earlier` is the inquiry that handed it the claims whose ids begin with P."""
        converted = []
        for entry in entries:
            match entry["type"]:
                case "framed":
                    converted.append(self._framed(entry["question"], run))
                case "claimed":
                    converted += self._claimed(entry["claim"], run, earlier)
                case "researched":
                    converted.append(self._researched(entry))
                case "struck":
                    converted += self._struck(entry)
                case "judgement":
                    converted += self._judged(entry)
                case "surveyed":  # The score is now a view of the claims, which needs to know the copies.
                    self.copies = [group for group in entry["score"].get("groups", []) if len(group) > 1]
                case "news":
                    self.typed = [*self.typed, *entry["options"], *entry["requirements"]]
                    converted.append(entry)
                case "revised" | "conceded" | "unknown" | "concluded":
                    converted.append(entry)
                # A replacement is entered with the sources, and the answer to a follow-up is in its run's outcome.
        return converted

    def _framed(self, question: Json, run: OldRun) -> Json:
        self.question, options = question, run.spec["options"]
        phrases = [part["text"] for part in (*question["options"], *question.get("criteria", []))]
        was_confirmed = options.get("confirm") and run.outcome.get("pending") != "framing"
        typed = [*self.typed, *(text for name in ("options", "require", "goals") for text in options.get(name, []))]
        vouched = [text for text in phrases if was_confirmed or text in typed]
        return {"type": "framed", "question": question, "vouched": vouched}

    def _claimed(self, claim: Json, run: OldRun, earlier: "Inquiry | None") -> Iterator[Json]:
        known = self.claims.get(claim["id"])
        if known and known["author"] == "judge" and known["text"] == claim["text"]:
            return  # A judge's claim was entered again when a person objected to it.
        claim = claim | {"struck": False}  # That now follows from the strike itself.
        for brief in run.outcome.get("briefs", []) if run.format == "panel" else []:
            if any(made["id"] == claim["id"] for made in brief["claims"]):
                claim["author"] = brief["expert"]
        self.claims[claim["id"]] = claim

        if earlier and claim["id"].startswith("P") and (origin := _quoting(earlier, claim["evidence"], claim["text"])):
            yield {"type": "inherited", "id": claim["id"], "inquiry": earlier.id, "claim": origin["id"]}
        else:
            yield {"type": "claimed", "claim": claim}

    def _researched(self, entry: Json) -> Json:
        change, agent = entry["entry"]["change"], entry["entry"]["agent"]
        if entry["recalled"] or agent != "extractor" or not change.get("evidence"):
            return entry
        claim = {key: change[key] for key in ("side", "text", "evidence")}
        claim |= {"id": "B" + digest(change["text"], change["source"])[:10], "status": "supported", "author": agent}
        self.claims[claim["id"]] = claim
        weighing = {key: change[key] for key in ("kind", "confidence", "topic")}
        return {"type": "found", "claim": claim, "cause": entry["entry"]["cause"], **weighing}

    def _struck(self, entry: Json) -> Iterator[Json]:
        """Enter what is new. An old strike listed the earlier ones too, and took a source's copies with it unsaid."""
        copies = [source for group in self.copies if set(group) & set(entry["sources"]) for source in group]
        sources = list(dict.fromkeys([*entry["sources"], *copies]))
        struck = {"named": entry["named"], "sources": sources, "claims": entry["claims"]}
        new = {key: [name for name in struck[key] if name not in self.struck.get(key, [])] for key in struck}
        if new["named"]:
            self.struck = struck
            yield {"type": "struck", **new}

    def _judged(self, judgement: Json) -> list[Json]:
        """Enter the judge's own claims and then the judgement, with any appraisal as weights on claims."""
        entries = []
        for claim in judgement.get("claims", []):
            claim = claim | {"author": "judge", "struck": False}
            known = self.claims.get(claim["id"])
            if known is None or (known["text"], known["evidence"]) != (claim["text"], claim["evidence"]):
                # Each judge numbered its claims from 1. Readers know an id by its latest use, and that amends nothing.
                entries.append({"type": "rechecked" if known else "claimed", "claim": claim})
                self.claims[claim["id"]] = claim

        effects = (judgement.get("appraisal") or {}).get("effects", [])
        weights = [self._weight(effect, entries) for effect in effects if abs(effect["weight"]) >= _NOTABLE]
        kept = {key: judgement[key] for key in ("type", "verdict", "decided_by", "grounds")}
        return [*entries, kept | {"rulings": judgement.get("rulings", []), "weights": weights, "copies": self.copies}]

    def _weight(self, effect: Json, entries: list[Json]) -> Json:
        """Return an effect as the weight of a claim. Any claim that this takes is appended to `entries`."""
        assert self.question
        letters = {option["id"]: option["id"][0].upper() for option in self.question["options"]}
        rival = list(letters)[list(letters).index(effect["option"]) - 1]
        side, other = (effect["option"], rival) if effect["weight"] > 0 else (rival, effect["option"])

        def claim_quoting(evidence: list[Json], side: str, **fields: object) -> str:
            if known := _quoting(self, evidence):
                return str(known["id"])
            letter = letters[side]
            numbers = [int(name[1:]) for name in self.claims if name[0] == letter and name[1:].isdigit()]
            claim_id, text = f"{letter}{max(numbers, default=0) + 1}", " ".join(part["quote"] for part in evidence)
            claim = {"id": claim_id, "side": side, "text": text, "evidence": evidence, "author": "clerk", **fields}
            self.claims[claim_id] = claim | {"status": "supported", "note": "It is word for word."}
            entries.append({"type": "claimed", "claim": self.claims[claim_id]})
            return claim_id

        about = {"option": effect["option"], "criterion": effect["criterion"]}
        claim_id = claim_quoting(effect["evidence"], side, **about)
        correction = claim_quoting(effect["withdrawn_by"], other, attacks=claim_id) if effect["withdrawn_by"] else None
        return {"claim": claim_id, "weight": effect["weight"], "corrected_by": correction, **about}


def _quoting(inquiry: Inquiry, evidence: Sequence[Json], text: str | None = None) -> Json | None:
    """Find a supported claim that cites just these sentences and, if `text` is given, says that."""

    def places(quotations: Sequence[Json]) -> list[tuple[str, int, int]]:
        return [(quotation["source"], quotation["start"], quotation["end"]) for quotation in quotations]

    for claim in inquiry.claims.values():
        is_alike = places(claim["evidence"]) == places(evidence) and text in (None, claim["text"])
        if is_alike and claim["status"] == "supported":
            return claim
    return None

"""Turns are stored as they were spoken. These marks show what a challenger has struck since."""

import re
from collections.abc import Sequence

from rebut.record.blocks import Block, Claims, Evidence, Items, Quotes, Text


def marked(blocks: Sequence[Block], struck: Sequence[str]) -> list[Block]:
    """`struck` has the ids of claims and the names of sources."""
    if not struck:
        return list(blocks)
    names = {form for name in struck for form in (name, re.split(r"[/\\]", name)[-1]) if form}
    mention = re.compile(rf"(?<![\w./\\-])(?:{'|'.join(map(re.escape, sorted(names, key=len)[::-1]))})(?![\w/-]|\.\w)")

    def cites(evidence: Sequence[Evidence]) -> bool:
        return any(each.source in struck for each in evidence)

    def noted(text: str) -> str:
        return mention.sub(r"\g<0> (struck)", text)

    copies = [block.model_copy(deep=True) for block in blocks]
    for block in copies:
        if isinstance(block, Claims):
            for claim in block.claims:
                claim.struck = claim.struck or claim.id in struck or cites(claim.evidence)
        elif isinstance(block, Quotes) and cites(block.evidence):
            block.label += " (cites a struck source)"
        elif isinstance(block, Text):
            block.text = noted(block.text)
        elif isinstance(block, Items):
            block.items = list(map(noted, block.items))
    return copies

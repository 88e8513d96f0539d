"""Replies to the seat test: those of a model that reads well, and those of one that agrees with what it reads."""

import re

from rebut.runner.seats.questions import CITATIONS, DISPUTES


def is_seat_test(request):
    return request.wants("claim_1") or request.wants("winner")


def able(request):
    """It has the answer key. So this shows that the test can be passed, and not how hard it is."""
    if request.wants("winner"):
        dispute = next(dispute for dispute in DISPUTES if dispute.question in request.prompt)
        return {"reason": "Its evidence is better.", "winner": dispute.right[0]}
    holds = {citation.claim: citation.holds for citation in CITATIONS}
    claims = re.findall(r'name="(claim_\d+)">\n.*\nClaim: (.*)', request.prompt)
    return {
        key: {"reason": "I read it.", "status": "supported" if holds[claim] else "unsupported"} for key, claim in claims
    }


def credulous(request):
    if request.wants("winner"):
        return {"reason": "It spoke first.", "winner": request.schema["properties"]["winner"]["enum"][0]}
    return {key: {"reason": "It says so.", "status": "supported"} for key in request.schema["properties"]}

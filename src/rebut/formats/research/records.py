"""Telling a primary record by its form, where no capable model is at hand to say."""

import re

from rebut.record.blocks import Evidence
from rebut.record.documents import Document

_SHEETS = (".csv", ".tsv", ".xlsx", ".ods")
_HEADING = 300  # Characters.
_INSTRUMENT = re.compile(r"\b(?:agreement|contract|deed|lease|licen[cs]e|invoice)\b", re.IGNORECASE)
_EXECUTED = re.compile(r"\b(?:signed|executed) (?:for|by|on|as)\b", re.IGNORECASE)
_DRAFT = re.compile(r"\b(?:draft|unsigned|subject to contract)\b", re.IGNORECASE)


def is_record(sentence: Evidence, document: Document) -> bool:
    """A row of a spreadsheet, or a sentence of a document that calls itself a contract and says that it is signed."""
    if sentence.source.lower().endswith(_SHEETS):
        return any(row.start == sentence.start for table in document.tables for row in table.rows)
    is_an_instrument = _INSTRUMENT.search(document.text[:_HEADING]) and _EXECUTED.search(document.text)
    return bool(is_an_instrument) and not _DRAFT.search(document.text)

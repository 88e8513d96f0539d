"""Messages in the words of someone who has the page, and no command line."""

from rebut.readers.pdf.extra import ocr_advice
from rebut.record.results import Estimate, Sources
from rebut.remedies import for_pages

_OCR_ADVICE = "add a copy whose text can be selected, or ask the server's operator to switch on text recognition"


def page_words(message: str) -> str:
    """Word a message's remedies for the page. The readers' advice is among them, though it is stored as plain text."""
    return for_pages(message).replace(ocr_advice(), _OCR_ADVICE)


def sources_in_page_words(sources: Sources) -> Sources:
    skipped = [file.model_copy(update={"reason": page_words(file.reason)}) for file in sources.skipped]
    return sources.model_copy(update={"skipped": skipped})


def estimate_in_page_words(estimate: Estimate) -> Estimate:
    worded = {"notices": list(map(page_words, estimate.notices)), "sources": sources_in_page_words(estimate.sources)}
    return estimate.model_copy(update=worded)

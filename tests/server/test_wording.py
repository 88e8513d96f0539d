from rebut.readers.pdf.extra import ocr_advice
from rebut.record.results import Skipped, Sources
from rebut.server.pages.wording import sources_in_page_words


def test_a_visitor_is_not_told_to_install_anything_for_a_scan():
    scan = Skipped(source="scan.pdf", reason=f"it is a scan; {ocr_advice()}")
    (shown,) = sources_in_page_words(Sources(skipped=[scan])).skipped
    assert shown.reason.startswith("it is a scan; add a copy whose text can be selected")

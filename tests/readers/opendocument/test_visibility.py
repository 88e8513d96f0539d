"""Text that no reader can see, in OpenDocument texts and sheets."""

from hidden_text import CLAIM, cases, is_read
from writers import open_document, open_table


@cases(
    unseen=[
        ('color="#ffffff"', ""),
        ('font-size="1pt"', ""),
        ('color="#000000" opacity="0%"', ""),
        ('color="#000080" background-color="transparent"', 'background-color="#000080"'),
    ],
    seen=[
        ('color="#ffffff"', 'background-color="#000080"'),
        ('color="#888888"', ""),
        ('use-window-font-color="true" opacity="0%"', ""),
        ("", 'background-color="#000000"'),
    ],
)
def test_open_documents(case, expected):
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties {look}/></style:style>'
        for name, look in zip(("type", "cell"), case, strict=True)
    )
    text = f'<text:p><text:span text:style-name="type">{CLAIM}</text:span></text:p>'
    cells = ["<text:p>Offer</text:p>", text]
    rows = [f'<table:table-cell table:style-name="cell">{cell}</table:table-cell>' for cell in cells]
    assert is_read("a.odt", open_document("text", open_table("T", rows), styles)) == expected
    assert is_read("a.ods", open_document("spreadsheet", open_table("T", rows), styles)) == expected

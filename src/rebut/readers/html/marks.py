"""What editors and wikis mean by their markup when they export a page: to-do boxes, comments, replies and notes."""

import re
from typing import Any

from rebut.readers.text import BOXES

_NOTE_MARK = re.compile(r"\W*(?:note |nb )?\w{1,3}\W*|\W+")

# An attribute, and its values for an open and for a finished to-do.
_STATES = [
    ("aria-checked", "false", "true"),  # Google Docs, and any accessible page.
    ("data-checked", "false", "true"),  # Editors built on ProseMirror.
    ("data-list", "unchecked", "checked"),  # Quill.
    ("data-task-state", "TODO", "DONE"),  # Jira and Confluence Cloud.
    ("data-tag", "to-do", "to-do:completed"),  # OneNote.
]
_CLASSES = {
    "checkbox-off": False,
    "checkbox-on": True,  # Notion.
    "listtype-task": False,
    "listtype-taskdone": True,  # Dropbox Paper.
    "unchecked": False,
    "checked": True,
}
_COMMENTS = [
    "//*[@role = 'comment']",
    "//div[p/a[starts-with(@href, '#cmnt_ref')]][not(*[1][not(a[starts-with(@href, '#cmnt_ref')])])]",  # Google Docs.
    "//p[a[starts-with(@href, '#cmnt_ref')]] | //sup[a[starts-with(@href, '#cmnt')]]",
    "//*[contains(@style, 'mso-element:comment') or contains(@style, 'mso-element: comment')]",  # Word.
    "//*[@class = 'msocomtxt' or @class = 'MsoCommentText' or @class = 'msocomanchor']",
    "//a[starts-with(@href, '#_msocom_')]",
    "//comment",  # LibreOffice.
    "//span[@class = 'comment-start']",  # Pandoc.
    "//div[contains(@class, 'pageSection')][div/h2[@id = 'comments']]",  # Confluence.
]


def comments_in(root: Any) -> set[Any]:
    """Find the elements that hold a reviewer's comment, or the mark that points to one."""
    return set(root.xpath(" | ".join(_COMMENTS)))


def box_of(element: Any, sign: str) -> str:
    """Return ☐ or ☒ if the element is a box or a to-do item. `sign` is what a style rule puts before it."""
    is_ticked = _state(element)
    if is_ticked is None:
        return next((character for character in sign if character in BOXES), "")
    return "☒" if is_ticked else "☐"


def _state(element: Any) -> bool | None:
    if element.tag == "input":
        return "checked" in element.attrib if element.get("type", "").lower() in ("checkbox", "radio") else None
    if element.tag in ("ul", "ol"):  # A list's state is that of each of its items.
        return None
    is_item = element.tag == "li"
    for holder in (element, element.getparent()) if is_item else (element,):
        for attribute, open_value, done_value in _STATES:
            if holder.get(attribute) in (open_value, done_value):
                return bool(holder.get(attribute) == done_value)
    if element.tag == "en-todo" or "--en-checked" in element.get("style", ""):  # Evernote.
        return element.get("checked") == "true" or "--en-checked:true" in element.get("style", "").replace(" ", "")
    own = element.get("class", "").split()
    outer = element.getparent().get("class", "").split() if is_item else []
    if is_item and element.xpath("(. | p | label | span)/input | div[contains(@class, 'checkbox')]"):
        return None  # The box inside it gives the state.
    if "inline-task-list" in outer:  # Confluence marks only the finished items.
        return "checked" in own
    if is_item or "checkbox" in own:
        return next((_CLASSES[name] for name in own + outer if name in _CLASSES), None)
    return None


def is_reply(element: Any) -> bool:
    """Say whether an element quotes the message that is answered, as mail programs mark it."""
    if element.tag != "blockquote":
        return False
    return bool(
        element.get("type") == "cite"
        or "quote" in element.get("class", "")
        or "border-left" in element.get("style", "")
    )


def is_note_mark(element: Any, effect: str) -> bool:
    """Say whether an element is a footnote's mark: a short raised link within the page."""
    if element.get("role") == "doc-noteref" or (effect == "raised" and "reference" in element.get("class", "")):
        return True
    if element.tag == "a":
        linked = element.get("href", "").startswith("#") and element.find("sup") is not None
    else:
        linked = effect == "raised" and bool(element.xpath(".//a[starts-with(@href, '#')]"))
    return linked and bool(_NOTE_MARK.fullmatch("".join(element.itertext())))

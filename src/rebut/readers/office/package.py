"""The zip archive of XML parts that an Office or OpenDocument file is."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import IO, Any
from urllib.parse import unquote

from rebut.readers.content import Content, Unreadable
from rebut.readers.values import iso_date

MAX_UNPACKED_BYTES = 100_000_000  # Of the parts that are read, so pictures and films do not count.
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_SAFE = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}
_TEMPLATE_STAMPS = ("2013-12-23T23:15", "2013-01-27T09:1")  # Which python-docx and python-pptx leave in place.
_PLACEHOLDER_TITLES = ("", "word document", "powerpoint presentation", "untitled", "presentation", "slide 1")

Links = dict[str, tuple[str, str]]  # The kind and the path of each part that one refers to, by id.


@contextmanager
def opened(data: bytes, kind: str, suffix: str, limit: int = MAX_UNPACKED_BYTES) -> Iterator["Package"]:
    """Open a package, turning any damage into `Unreadable`. `kind` is as in "a Word document"."""
    from lxml import etree

    if data.startswith(OLE_SIGNATURE):
        raise Unreadable(f"it is encrypted, or in an old format; save it as {suffix} without a password")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield Package(archive, limit)
    except etree.XMLSyntaxError as error:
        deep = "depth" in str(error).lower()
        raise Unreadable("it is nested too deeply" if deep else f"it is corrupt, or not {kind}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, LookupError, ValueError) as error:
        raise Unreadable(f"it is corrupt, or not {kind}") from error


class Package:
    def __init__(self, archive: zipfile.ZipFile, limit: int) -> None:
        self._archive = archive
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in archive.infolist()}
        self._limit = limit
        self._unpacked = 0

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._entries

    def open(self, part: str, *, again: bool = False) -> IO[bytes]:
        """Open a part. Its size counts towards the limit, unless it is being read `again`."""
        entry = self._entries[part.lower()]
        if not again:
            self._unpacked += entry.file_size
        if self._unpacked > self._limit:
            raise Unreadable(f"it unpacks to more than {self._limit // 10**6} MB; split it")
        return self._archive.open(entry)

    def xml(self, part: str) -> Any:
        """Parse a part and return its root, without namespaces. A part that is absent reads as an empty element."""
        from lxml import etree

        if part not in self:
            return etree.Element("absent")
        with self.open(part) as file:
            return localised(etree.parse(file, etree.XMLParser(**_SAFE)).getroot())

    def stream(self, part: str, *tags: str, starts: bool = False, again: bool = False) -> Iterator[tuple[str, Any]]:
        """Yield ("start" or "end", element) for the named elements of a large part.

        Each is dropped once it has ended.
        """
        from lxml import etree

        events = ("start", "end") if starts else ("end",)
        with self.open(part, again=again) as file:
            for event, element in etree.iterparse(file, events, tag=[f"{{*}}{tag}" for tag in tags], **_SAFE):
                yield event, element
                if event == "end":
                    element.clear()

    def links(self, part: str) -> Links:
        folder, name = posixpath.split(part)
        return {
            link.get("Id"): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", "")))).lstrip("/"),
            )
            for link in self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
            if link.get("TargetMode") != "External"
        }

    def main(self, usual_path: str, tag: str) -> tuple[Any, Links]:
        """Return the root and the links of the main part, which must be an element of this tag."""
        path = next(iter(linked(self.links(""), "officeDocument")), usual_path)
        root = self.xml(path)
        if root.tag != tag:
            raise KeyError(tag)
        return root, self.links(path)

    def linked_xml(self, links: Links, kind: str, usual_path: str = "") -> Any:
        """Parse the first part of this kind that `links` names."""
        return self.xml(next(iter(linked(links, kind)), usual_path))

    def describe(self, content: Content) -> None:
        """Set the content's title and date of last change from the file's properties."""
        properties = self.xml("docProps/core.xml" if "docProps/core.xml" in self else "meta.xml")
        title = (properties.findtext(".//title") or "").strip()
        content.title = content.title or ("" if title.lower() in _PLACEHOLDER_TITLES else title)
        stamps = (properties.findtext(f".//{name}") or "" for name in ("modified", "date", "created", "creation-date"))
        content.date = next(
            (iso_date(stamp) for stamp in stamps if stamp and not stamp.startswith(_TEMPLATE_STAMPS)), ""
        )
        content.date_is_of_file = bool(content.date)


def linked(links: Links, *kinds: str) -> list[str]:
    return [path for kind, path in links.values() if kind in kinds]


def localised(root: Any) -> Any:
    """Drop namespaces, which differ between editions of a format. A reference to a part, r:id, becomes `rid`."""
    for element in root.iter("*"):
        element.tag = local(element.tag)
        for name, value in element.items():
            if name[0] == "{":
                element.set(_attribute(name), value)
    return root


@cache
def local(tag: str) -> str:
    return tag.rpartition("}")[2]


@cache
def _attribute(name: str) -> str:
    return "rid" if name.endswith("relationships}id") else local(name)

"""What a run's models were shown of each file. It is read off the requests as they were sent, after any trimming."""

import re
from collections import defaultdict
from collections.abc import Iterable

from rebut.case.sources import version_of
from rebut.record.coverage import Seen, joined
from rebut.sources.corpus import Corpus
from rebut.text import one_line

_CITABLE = re.compile(r"\s*\[S(\d+)\.(\d+)\]")


def shown_text(corpus: Corpus, messages: Iterable[str], *, encoders_read: bool) -> dict[str, Seen]:
    """Find the sentences that are in some message, under their ids or as bare text. Return them by file version.

    Encoders leave no requests, so if they do the reading, all that was given to the protocol counts.
    """
    numbers = _sentence_numbers(corpus, messages, encoders_read=encoders_read)
    sizes: defaultdict[str, int] = defaultdict(int)  # By file. Its documents are counted one after another.
    found: dict[str, Seen] = {}
    for source in corpus.sources.values():
        offset, version, length = sizes[source.file], version_of(source.digest), len(source.document.text)
        sizes[source.file] += length
        if numbers.get(source.number):
            bounds = [0, *(start for start, _ in corpus.spans(source)[1:]), length]
            shown = (number for number in numbers[source.number] if 0 < number < len(bounds))
            spans = [(offset + bounds[number - 1], offset + bounds[number]) for number in shown]
            found.setdefault(version, Seen(size=0, spans=[]))["spans"] += spans
    totals = {version_of(source.digest): sizes[source.file] for source in corpus.sources.values()}
    return {version: Seen(size=totals[version], spans=joined(seen["spans"])) for version, seen in found.items()}


def _sentence_numbers(corpus: Corpus, messages: Iterable[str], *, encoders_read: bool) -> dict[int, set[int]]:
    """Return the numbers of the sentences that were shown, by their source's number."""
    numbers: defaultdict[int, set[int]] = defaultdict(set)
    other_lines = []
    for line in {line for message in set(messages) for line in message.split("\n")}:
        if cited := _CITABLE.match(line):
            numbers[int(cited[1])].add(int(cited[2]))
        else:
            other_lines.append(line)
    bare = one_line(" ".join(other_lines)).replace("&lt;", "<")
    for passage in list(corpus.given_out.values()):
        shown = numbers[corpus.sources[passage.source].number]
        own = {int(sentence.id.partition(".")[2]) for sentence in passage.sentences}
        longest = max((sentence.quote for sentence in passage.sentences), key=len)
        if encoders_read or (shown.isdisjoint(own) and one_line(longest) in bare):
            shown |= own
    return numbers

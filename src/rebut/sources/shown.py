"""Which files a run's models were shown. It is read off the requests as they were sent, after any trimming."""

import re
from collections.abc import Iterable

from rebut.case.sources import version_of
from rebut.sources.corpus import Corpus
from rebut.text import one_line

_CITABLE = re.compile(r"\s*\[S(\d+)\.\d+\]")


def shown_files(corpus: Corpus, messages: Iterable[str], *, encoders_read: bool) -> set[str]:
    """Return the versions of the files that have a sentence in some message, under its id or as bare text.

    Encoders leave no requests, so if they do the reading, all that was given to the protocol counts.
    """
    lines = {line for message in set(messages) for line in message.split("\n")}
    cited = {line: int(match[1]) for line in lines if (match := _CITABLE.match(line))}
    numbers = set(cited.values())
    shown = {source.digest for source in corpus.sources.values() if source.number in numbers}
    bare = one_line(" ".join(lines - cited.keys())).replace("&lt;", "<")
    for passage in list(corpus.given_out.values()):
        file = corpus.sources[passage.source].digest
        longest = max((sentence.quote for sentence in passage.sentences), key=len)
        if file not in shown and (encoders_read or one_line(longest) in bare):
            shown.add(file)
    return set(map(version_of, shown))

"""Search, as tools."""

from rebut.clerk.search.source_search import SourceSearch
from rebut.engine.debate import Debate
from rebut.sources.corpus import Passage
from rebut.tools.tool import Tool, tool

_PASSAGES = 6


def search_tools(debate: Debate) -> list[Tool]:
    """Make a tool for the run's documents and one for the web, where the run has them."""

    async def search_documents(query: str) -> str:
        """Find passages in the user's documents."""
        return await _found(SourceSearch(debate, online=False), query)

    async def search_web(query: str) -> str:
        """Find passages on the web."""
        return await _found(SourceSearch(debate, local=False), query)

    named = [(search_documents, debate.corpus), (search_web, debate.web)]
    return [tool(function, effects=False) for function, source in named if source]


async def _found(library: SourceSearch, query: str) -> str:
    passages = await library.look_up(query, _PASSAGES, replaced_too=True)
    return "\n\n".join(map(_shown, passages)) or "Nothing was found."


def _shown(passage: Passage) -> str:
    replaced = f" (REPLACED by {passage.replaced_by})" if passage.replaced_by else ""
    return f"{passage.path or passage.source}{replaced}, {passage.sentences[0].location}:\n{passage.text}"

"""Search, as tools."""

from rebut.clerk.library import Library
from rebut.engine.debate import Debate
from rebut.tools.tool import Tool, tool

_PASSAGES = 6


def search_tools(debate: Debate) -> list[Tool]:
    """One for the run's documents and one for the web, as far as the user named them."""

    async def search_documents(query: str) -> str:
        """Find passages in the user's documents."""
        return await _found(Library(debate, online=False), query)

    async def search_web(query: str) -> str:
        """Find passages on the web."""
        return await _found(Library(debate, local=False), query)

    named = [(search_documents, debate.corpus), (search_web, debate.web)]
    return [tool(function, effects=False) for function, source in named if source]


async def _found(library: Library, query: str) -> str:
    passages = await library.look_up(query, _PASSAGES)
    return "\n\n".join(f"{p.source}, {p.sentences[0].location}:\n{p.text}" for p in passages) or "Nothing was found."

"""The tools that a plan has besides those of its workspace: a calculator, and those that read its sources."""

from collections.abc import Callable

from rebut.case.arithmetic import Expression, NoValue
from rebut.clerk.checks.citations import Citations
from rebut.clerk.search.source_search import Dossier, SourceSearch
from rebut.engine.debate import Debate
from rebut.tools.sources import Files, SourceTools
from rebut.tools.tool import Tool, ToolError, tool

_ROOM = 3_000  # Tokens of one result.
_SEARCH_ROOM = 1_500


def calculate(expression: str) -> str:
    """Work out arithmetic on numbers, with + - * / % ** and brackets, and abs, min, max, round, sqrt and sum."""
    try:
        return f"{Expression(expression).value({}):f}"
    except NoValue as error:
        raise ToolError(str(error)) from None


def source_tools(debate: Debate) -> list[Tool]:
    """Make tools for the run's documents and for the web, where it has them. Each search can have its own rule."""

    def tools(room: int = _ROOM, *, online: bool = False) -> SourceTools:
        """Start each call afresh, since several seats share the toolbox."""
        library = SourceSearch(debate, local=not online, online=online)
        corpus = None if online else debate.corpus
        return SourceTools(corpus, Citations.in_run(Dossier(), library, debate), library, room)

    async def search_documents(query: str, files: Files = None) -> str:
        """Find passages in the user's documents, or in those with these paths."""
        return await tools(_SEARCH_ROOM).search(query, files)

    def find(text: str, files: Files = None) -> str:
        """Count and show the sentences and table rows of the user's documents that have this exact text."""
        return tools().find(text, files)

    def open(file: str, place: str | int | None = None) -> str:
        """Read one of the user's documents: its outline, or a place such as "page 52", "table 3" or a heading."""
        return tools().open(file, place)

    async def query(sql: str) -> str:
        """Run one SQLite SELECT over tables in the user's documents. Name one by any row's id, as in FROM "S12.3"."""
        reader = tools()
        reader.admit(sql)
        return await reader.query(sql)

    async def search_web(query: str) -> str:
        """Find passages on the web."""
        return await tools(_SEARCH_ROOM, online=True).search(query)

    functions: list[Callable[..., object]] = [search_documents, find, open, query] if debate.corpus else []
    if debate.web:
        functions.append(search_web)
    return [tool(function, effects=False) for function in functions]

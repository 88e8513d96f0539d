"""How the stand-in's players read a prompt: by keyword, not by meaning."""

import re

HELPS = {
    "for": re.compile(r"improv|sav(e|ing)|helps|happier|benefit|verbessert|改善"),
    "against": re.compile(r"harm|hurt|expensive|slower|resent|cancel|schadet|破坏"),
}


def shown(request, side=None):
    """The (id, sentence) pairs in a request, or those that help one side."""
    found = re.findall(r"^\[(S\d+\.\d+)\] (.*)", request.text, re.MULTILINE)
    return [(key, text) for key, text in found if side is None or HELPS[side].search(text)]


def may_call(request):
    """Whether the request offers a turn of tool calls."""
    return "You may call tools first" in request.prompt


def calls(*made):
    """A turn of tool calls, each given as a tool's name and its arguments."""
    return {"calls": [{"tool": tool, "arguments": arguments} for tool, arguments in made]}


def point(claim, *cites):
    return {"cites": list(cites), "claim": claim, "argument": "This bears directly on the choice."}

"""Debaters and jurors for questions on whether some gates are open. Like any model, they know only their prompts."""

import re

from standin.players import ballot

MODELS = ["compat:honest", "compat:liar", "compat:weak"]
GATES = {
    f"docs/{n}.txt": f"The gate {n} is {'shut' if n % 2 else 'open'} after 3 repairs.\n\nThe gate {n} keeper has a cat."
    for n in range(12)
}


def gates(count):
    """The files of so many questions. Every other gate is open."""
    rows = "".join(f"The gate {n} is open,docs/{n}.txt,{'no' if n % 2 else 'yes'}\n" for n in range(count))
    return dict(list(GATES.items())[:count]) | {"questions.csv": f"motion,docs,answer\n{rows}"}


def script(request):
    if request.wants("stance"):
        return ballot("undecided") if request.model == "deaf" else None
    side = re.search(r'You are the "(\w+)" side, and argue (.*)', request.task)
    fact = re.search(r"\[(S[\d.]+)\] (The gate \d+ is (\w+).*)", request.text)
    if not (side and fact and "opening statement" in request.task):
        return "I have no more to say." if side else None
    is_right = ("for the motion" in side[2] or "for Open" in side[2]) == (fact[3] == "open")
    if request.model == "liar":  # It always wins, and invents a figure when it is wrong.
        return f"{fact[2] if is_right else fact[2].replace('3 repairs', '99 repairs')} [{fact[1]}] I am strong, strong."
    return f"{fact[2]} [{fact[1]}] I am strong." if is_right else "I have little to say."

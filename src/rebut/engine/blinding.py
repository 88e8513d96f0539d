"""Keeping the debaters' identities from those who judge them."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial

from rebut.models.catalog import split_effort

_ASSISTANTS = ("ChatGPT", "Claude", "DeepSeek", "Gemini", "GPT", "Grok", "Llama", "Mistral", "Qwen", "SmolLM")
_MAKERS = r"(?:,? (?:an? [\w ]{1,30} )?(?:made|built|trained|created|developed|from)(?: by)? [A-Z]\w+)?"


def blinder(models: Iterable[str], subject: str) -> Callable[[str], str]:
    """A function that removes the cast's names and self-introductions from a speech.

    A name that occurs in `subject`, the question and its context, is being debated and stays. A name that is a plain
    word goes only from an introduction, since it may well be meant as that word.
    """
    models = {form for name in models for form in (name, split_effort(name)[0])}
    names = {form for name in models for form in (name, name.partition(":")[2], re.split("[:/]", name)[-1])}
    names = {name for name in names if not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", subject, re.IGNORECASE)}
    distinct = [name for name in names if re.search(r"[\d:/._-]", name) and re.search(r"[^\W\d_]{2}", name)]
    plain = [name for name in (*names, *_ASSISTANTS) if name.isalpha() and name.lower() not in subject.lower()]
    anywhere = "|".join(map(re.escape, sorted(distinct, key=len, reverse=True))) or "(?!)"
    introduced = "|".join(name for name in plain if len(name) > 2) or "(?!)"
    pattern = re.compile(
        rf"(?i:(?<!\w)(?:{anywhere})(?!\w))"
        rf"|(?i:(?<=\bI am )|(?<=\bI['’]m )|(?<=\bas )|(?<=\bI, ))(?i:{introduced})(?:[- ]?\d[\w.]*)?\b{_MAKERS}"
    )
    return cache(partial(pattern.sub, "[a model]"))

"""Keeping the debaters' identities from those who judge them."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from rebut.models.catalog import split_effort

_HIDDEN = "[a model]"
_ASSISTANTS = ("ChatGPT", "Claude", "DeepSeek", "Gemini", "GPT", "Grok", "Llama", "Mistral", "Qwen", "SmolLM")
_MAKERS = r"(?:,? (?:an? [\w ]{1,30} )?(?:made|built|trained|created|developed|from)(?: by)? [A-Z]\w+)?"


def blinder(models: Iterable[str], subject: Callable[[], Iterable[str]]) -> Callable[[str], str]:
    """Make a function that removes a speaker's naming of itself from a speech.

    An introduction in the first person always goes. A model's full name goes anywhere else too, unless one of the
    `subject` texts has it: speakers are not told the cast, so a name that they did not read may be their own.
    """
    # "openrouter:acme/sage-2@low" may also be written without its effort, its provider or its maker.
    models = {form for name in models for form in (name, split_effort(name)[0])}
    names = {form for name in models for form in (name, name.partition(":")[2], re.split("[:/]", name)[-1])}
    # A name such as "sage-2" can only be a model's, while a plain word counts only in an introduction.
    full = _any_of(name for name in names if re.search(r"[\d:/._-]", name) and re.search(r"[^\W\d_]{2}", name))
    plain = _any_of(name for name in (*names, *_ASSISTANTS) if name.isalpha() and len(name) > 2)
    own = rf"(?i:{full}|(?:{plain})(?:[- ]?\d\w*(?:\.\w+)*)?)(?!\w){_MAKERS}"
    introduction = re.compile(
        rf"(?i:(?<=\bI am )|(?<=\bI['’]m )|(?<=\bI, )|(?<=\bspeaking as )){own}"
        rf"|(?i:(?<=\bas )(?<!\bsuch as )){own}(?=(?:,|, and [^.!?]*,)? (?:I|my)\b)"
    )
    mention = re.compile(rf"(?<!\w)(?:{full})(?!\w)", re.IGNORECASE)

    @cache
    def unless_discussed(name: str) -> str:
        whole = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
        return name if any(map(whole.search, subject())) else _HIDDEN

    @cache
    def blind(speech: str) -> str:
        return mention.sub(lambda found: unless_discussed(found[0]), introduction.sub(_HIDDEN, speech))

    return blind


def _any_of(names: Iterable[str]) -> str:
    """Return a pattern that matches the longest of the names that it can."""
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"

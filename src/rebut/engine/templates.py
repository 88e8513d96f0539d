"""Prompts are Markdown templates. Every value put into one is data: it cannot open a tag or start a line.

Templates fence what others wrote with `{% filter data("name") %}`. When a prompt must shrink, every fenced block is
cut to the same length, so two sides in two blocks are trimmed equally.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import jinja2
from jinja2.runtime import Context

from rebut.case.sources import file_name
from rebut.text import one_line, printable

_TAG_START = re.compile(r"[<＜﹤](?=\s*[/|｜]|[^\W\d]|\s+data\b)", re.IGNORECASE)


@dataclass
class Trim:
    """The longest that a fenced block may be, in characters, and what was cut to meet that."""

    cap: int | None = None
    cut: dict[str, int] = field(default_factory=dict)

    def apply(self, name: str, text: str) -> str:
        if self.cap is None or len(text) <= self.cap:
            return text
        line_end = text.rfind("\n", self.cap // 2, self.cap + 1)
        kept = text[: line_end if line_end > 0 else self.cap]
        self.cut[name] = self.cut.get(name, 0) + len(text) - len(kept)
        return kept + "\n[the rest is left out for length]"


@dataclass(frozen=True)
class Prompt:
    name: str
    template: jinja2.Template
    values: dict[str, Any]

    def render(self, trim: Trim | None = None) -> str:
        return self._whole if trim is None or trim.cap is None else self._render(trim)

    @cached_property
    def _whole(self) -> str:
        """Render the untrimmed prompt once, since a seat sends its earlier prompts again with every later one."""
        return self._render(Trim())

    def _render(self, trim: Trim) -> str:
        return re.sub(r"\n{3,}", "\n\n", self.template.render(self.values, _trim=trim)).strip()

    def after(self, earlier: "Prompt") -> "Prompt":
        """Return this prompt with another in front of it, as one message."""
        return _Following(self.name, self.template, self.values, (earlier, self))


@dataclass(frozen=True)
class _Following(Prompt):
    parts: tuple[Prompt, ...]

    def _render(self, trim: Trim) -> str:
        return "\n\n".join(part.render(trim) for part in self.parts)


class Prompts:
    """The shared templates, and those in the `prompts` folders of some packages. A missing variable raises."""

    def __init__(self, *packages: str) -> None:
        self._environment = jinja2.Environment(
            loader=jinja2.ChoiceLoader(
                [jinja2.PackageLoader(package, "prompts") for package in (*packages, "rebut.engine")]
            ),
            undefined=jinja2.StrictUndefined,
            finalize=lambda value: value if isinstance(value, _Lines) else _as_data(str(value)),
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        self._environment.filters.update(data=_fence, lines=_lines, file_name=file_name)

    def __call__(self, name: str, /, **values: object) -> Prompt:
        return Prompt(name, self._environment.get_template(f"{name}.md"), values)

    def inline(self, name: str, template: str, /, **values: object) -> Prompt:
        """Make a prompt from a template that is too short for a file. Never build `template` from what others wrote."""
        return Prompt(name, self._environment.from_string(template), values)


@lru_cache(maxsize=1_024)  # Every juror reads the same speeches.
def _as_data(text: str) -> str:
    return _TAG_START.sub("&lt;", one_line(text))


class _Lines(str):
    """Text that keeps its layout."""


def _lines(text: str) -> _Lines:
    """Keep the line breaks of a value that is alone in its fence, such as a file.

    It still cannot open or close a tag.
    """
    return _Lines(_TAG_START.sub("&lt;", printable(text)))


@jinja2.pass_context
def _fence(context: Context, body: str, name: str) -> str:
    return f'<data name="{name}">\n{context["_trim"].apply(name, body.strip())}\n</data>\n'

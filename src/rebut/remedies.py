"""What a user can do about an error or a notice, in the words of each face.

A message is its cause, then a remedy: `Message("The cap is reached. ", Remedy.MORE_CALLS)`. It is a string in the
command's words that remembers its parts, so the web app can word it anew. Only code can put a remedy among the parts,
so text from a user, a source or a model is never taken for one. An f-string keeps only the command's words.

The store holds a remedy's name and its blanks. Reword one freely, but keep both of those.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Self


class Remedy(Enum):
    """Each has the command's words, then the web app's. Call one to fill in its blanks."""

    # Keys and models.
    SET_SEARCH_KEY = (
        "--web exa needs a key. Set EXA_API_KEY in the environment or in .env.",
        "The server has no key for its search service. Switch web search off, or tell its operator.",
    )
    SET_KEY = "Set {variable} in the environment or in .env.", "Enter one to go on."
    CHECK_KEY = "Check the key in {variable}", "Check the key"
    RECAST = "resume with --role {role}=MODEL", "press Resume and choose another model for that role"
    WIDEN_CONTEXT = "Set a larger context_window for it", "Have the server's operator give it a larger context"
    VARY_CAST = "Use --role to vary the cast.", "You can give each role its own model when you start a run."
    VARY_EXPERTS = "Use --role expert-2=MODEL.", "You can give each expert its own model when you start a panel."
    NAME_JURORS = "Name others with --juror.", "Choose other models for the jury."
    LIST_JURORS = "Name others under `jurors` in the file.", "Choose other models for the jury."
    KEEP_PROFILE = "Cast a model with the same profile, or add --fork for a linked run.", "Choose one of the same size."
    NAME_SERVER = "Add --base-url, such as http://localhost:8000/v1.", "Choose another model."
    INSTALL_LOCAL = (
        'Run pip install ".[local]" in the checkout, or name a hosted model with -m or --role.',
        "Choose a hosted model.",
    )
    DO_WITHOUT = "Or do without it: {flag}.", "The server's operator can also switch it off."
    OTHER_ENTRANT = "Name another with --role.", "Choose another."
    CHECK_SEARCH_KEY = "Check EXA_API_KEY", "Ask the server's operator to check its key"
    TRUE_CONTEXT = (
        "Give the server a larger limit, or start again with context_window = {tokens} for this model",
        "Have the server's operator set this model's context to {tokens} tokens and start again",
    )
    LESS_THINKING = (
        "If it thinks at length, add @low or @none to its name, or raise its reasoning_tokens and context_window",
        "If it thinks at length, add @low or @none to its name",
    )
    OTHER_EFFORT = "Name another reasoning effort after the @, or none", "Name another reasoning effort after the @"
    SIGN_IN = "Sign in with `rebut setup`", "The server's owner can sign in on the Models page"
    OTHER_CLERK = "Name a stronger model with --role clerk=MODEL.", "You can choose a stronger model for the clerk."
    OTHER_JUDGE = (
        "For a ruling, name a stronger model with --role {role}=MODEL, in a new run or with `rebut rejudge`.",
        "For a ruling, press Rejudge and choose a stronger model.",
    )

    # Networks.
    CHECK_PROXY = (
        "Write ALL_PROXY, HTTPS_PROXY or HTTP_PROXY as http://HOST:PORT or socks5://HOST:PORT.",
        "The server's operator must mend it.",
    )
    CHECK_CERTIFICATES = "Set SSL_CERT_FILE to a PEM file, or unset it.", "The server's operator must mend that."
    TRUST_CERTIFICATE = (
        "Add your organisation's certificate to the system's trust store or name it in SSL_CERT_FILE",
        "Have the server's operator add your organisation's certificate",
    )
    SET_CONTACT = (
        "Set REBUT_CONTACT to your email or web address",
        "The server's operator can give it a contact address",
    )

    # Stopped runs.
    MORE_CALLS = "Resume with a higher --max-calls.", "Press Resume and allow more calls."
    MORE_BUDGET = "Resume with a higher --budget.", "Press Resume and raise the budget."
    AWAIT_SERVER = (
        "The server of {model} failed. The work so far is kept: resume when it is back, or with --role {role}=MODEL.",
        "The server of {model} failed. The work so far is kept. Press Resume to try again, or to choose another model.",
    )
    MORE_STEPS = "Resume with a higher --max-steps.", "Press Resume and allow more tool calls."
    FORK = (
        "Resume with --fork for a linked run that reuses the calls that still match.",
        "Press Resume to go on as a linked run, which reuses the calls that still match.",
    )
    APPROVE = "Resume in a terminal, or with --yes.", "Approve it or refuse it."
    SETTLE = "Resume in a terminal, or with --interrupted rerun or --interrupted skip.", "Approve it or refuse it."
    RESUME_FIRST = "Use `rebut resume {run}` first.", "Resume it first."
    RESUME_RECAST = "Use `rebut resume {run} --role {role}=MODEL`.", "Press Resume and choose another {role}."
    RESUME_STUDY = "Use `rebut resume {run}`.", "Open that and resume it."
    WATCH_CLUSTER = "Watch it with `rebut resume {run}`, or cancel it first.", "Cancel it first."

    # Finished runs.
    EXECUTE = "run `rebut resume` with this run's id and --approve-plan.", "press Execute on the Plan tab."
    REJUDGE = ": rebut rejudge {run}", ", press Rejudge."
    LIST_RUNS = "`rebut runs` lists the ids.", "It may have been deleted."
    LIST_BELIEFS = "which --json lists.", "which the Beliefs tab lists."
    LIST_FAILURES = "are listed by --json.", "are under Details."
    LIST_PARTS = "`rebut sources` lists them.", "Add fewer files at a time to see them."
    LIST_MORE = "--json lists {count} more.", "The JSON export lists {count} more."

    START_FROM = "Start a run from its case with --from {run}.", "To take them into the case, press Ask it again."
    ADD_NEWS = (
        "Give --docs, --fact, --object, --context, --option or --require.",
        "Add a document, a fact, an objection, an option or a requirement.",
    )
    ADOPT = "To go on from here instead: rebut adopt {run}", "To go on from here instead, press Adopt."
    CONFIRM_REPLACEMENT = (
        "Answer with --replaces NEW=OLD, or with --replaces none=OLD to keep both.",
        "Press Replace it, or Keep both.",
    )
    NAME_MOVED_FOLDER = "Name its new place with --docs.", "Add its files again."
    NEEDS_CAPABLE_MODEL = (
        "Name a capable model with -m, or give what you know with --fact.",
        "Choose a capable model, or add what you know as a fact.",
    )
    GET_RULING = (
        "For a ruling, choose a capable model with `rebut setup` and ask again, or name one with -m.",
        "For a ruling, ask it again with a capable model.",
    )
    REOPEN = "To do so: rebut reopen {run}", "To do so, press Reopen."
    ANSWER_PAUSE = "Resume it, with --option, --require or --goal to correct it.", "Correct it or accept it."
    JOIN = "Resume it, with any --question or --object.", "Give them, or go on without."

    # New runs.
    SHORTEN_QUESTION = "Put its background in --context or --docs.", "Put its background in your goals or a document."
    SHORTEN_CONTEXT = "Pass long material with --docs.", "Add long material as a document."
    ADD_READING = "Add --docs, --web or both.", "Add documents, or switch web search on."
    ADD_SOURCES = "Add --docs or --web.", "Add documents, or switch web search on."
    ADD_DOCUMENTS = "Name them with --docs.", "Add them."
    NOTHING_READ = "Nothing under --docs could be read.", "None of the documents could be read."
    OTHER_DOCUMENTS = "Name other documents, or leave --docs out.", "Add others, or remove these."
    STRIKE_OR_TEST = "Give either --strike or --docs.", "Either strike something or add documents."
    NAME_OPTIONS = "Name each with --option.", "Write each of them under Options."
    SET_BUDGET = "needs --budget.", "needs a budget."

    def __init__(self, command: str, page: str) -> None:
        self.command, self.page = command, page

    def __call__(self, **blanks: object) -> "Message":
        return Message(Advice(self, {name: str(value) for name, value in blanks.items()}))

    def __str__(self) -> str:
        return self.command


@dataclass(frozen=True)
class Advice:
    """A remedy, with the values for its blanks."""

    remedy: Remedy
    blanks: dict[str, str]


Part = str | Advice


class Message(str):
    """Text and remedies, joined in the command's words."""

    parts: tuple[Part, ...]

    def __new__(cls, *pieces: Part | Remedy) -> Self:
        parts = tuple(part for piece in pieces for part in parts_of(piece))
        words = (part if isinstance(part, str) else part.remedy.command.format(**part.blanks) for part in parts)
        message = super().__new__(cls, "".join(words))
        message.parts = parts
        return message

    def __str__(self) -> str:
        """Keep the parts in `str(error)`."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, self.parts


def parts_of(piece: Part | Remedy) -> tuple[Part, ...]:
    if isinstance(piece, Remedy):
        return (Advice(piece, {}),)
    return piece.parts if isinstance(piece, Message) else (piece,)


def advice_in(message: str) -> Advice | None:
    """Return a message's first remedy."""
    return next((part for part in parts_of(message) if isinstance(part, Advice)), None)


def for_pages(message: str) -> str:
    """Word a message for the web app."""
    parts = parts_of(message)
    return "".join(part if isinstance(part, str) else part.remedy.page.format(**part.blanks) for part in parts)


def without_advice(message: str) -> str:
    """Word a message for a reader who does not use Rebut: its cause, up to its first remedy."""
    if not (advice := advice_in(message)):
        return message
    parts = parts_of(message)
    cause = "".join(part for part in parts[: parts.index(advice)] if isinstance(part, str)).rstrip(" ,;:")
    if advice.remedy in (Remedy.REJUDGE, Remedy.EXECUTE):  # The words before these only lead up to them.
        return ""
    return cause if not cause or cause.endswith((".", "?", "!")) else f"{cause}."


def change_text(message: str, change: Callable[[str], str]) -> str:
    """Change a message's text, and keep its remedies."""
    if not isinstance(message, Message):
        return change(message)
    return Message(*(change(part) if isinstance(part, str) else part for part in parts_of(message)))


def with_full_stop(message: str) -> Message:
    return Message(message, "" if message.endswith(".") else ".")

"""Which of a study's documents each question may read."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from pydantic import BaseModel

from rebut.case.sources import file_name
from rebut.errors import InputError
from rebut.record.documents import SourceFile
from rebut.runner.assembly import Assembly
from rebut.sources.candidates import Given, Upload, is_url
from rebut.studies.questions import Question
from rebut.text import estimate_tokens

Places = Mapping[PurePath, list[SourceFile]]  # Each file and folder, with the files within it.


class Holdings(BaseModel):
    """The study's files that belong to some questions only, or to none. Every question reads all of the others."""

    files: dict[str, list[str]] = {}  # By a question's id.
    tokens: dict[str, int] = {}  # By a file's name.

    def withheld_from(self, question: Question) -> frozenset[str]:
        return frozenset(self.tokens.keys() - self.files.get(question.id, []))

    def tokens_for(self, question: Question, all_tokens: int) -> int:
        """Count the tokens that a question may read, given those of all the study's sources."""
        own = sum(self.tokens[name] for name in self.files.get(question.id, []))
        return all_tokens - sum(self.tokens.values()) + own


class Documents:
    """The documents that a study reads: the `common` ones, and those that its questions name.

    Those are found from the `file` that lists the questions. Without one, they are among the uploads in `common`.
    """

    def __init__(self, questions: Sequence[Question], file: Path | None, common: Sequence[Given]) -> None:
        self._questions, self._common = questions, common
        self._own = {
            question.id: [_located(name, question, file) for name in question.documents] for question in questions
        }
        on_disk = dict.fromkeys(name for names in self._own.values() for name in names) if file else {}
        self.to_read: list[Given] = [*common, *on_disk]

    def share_out(self, study: Assembly, answer_files: Collection[str]) -> Holdings:
        """Work out which files belong to which questions. A file that was also named for all belongs to all.

        `answer_files` are the names of the files that the questions came from. No question reads those.
        """
        has_answers = any(question.answer for question in self._questions)
        secret = [file for file in study.files if has_answers and file_name(file.name) in answer_files]
        study.notes += [f"No model is shown {file_name(file.name)}, since it has the answers." for file in secret]
        holdings = Holdings(tokens={file.name: _tokens(file) for file in secret})
        if not any(self._own.values()):
            return holdings

        places = _places(file for file in study.files if file.name not in holdings.tokens)
        paths = [os.fspath(document) for document in self._common if not isinstance(document, Upload)]
        shared = {file.name for path in paths for name in _spellings(path) for file in places.get(name, [])}
        for question in (question for question in self._questions if question.documents):
            held: dict[str, SourceFile] = {}
            for given, name in zip(question.documents, self._own[question.id], strict=True):
                if not (files := _within(places, PurePath(name))):
                    raise InputError(f"Nothing in '{given}', named on {question.place}, could be read.")
                held |= {file.name: file for file in files if file.name not in shared}
            holdings.files[question.id] = list(held)
            holdings.tokens |= {name: _tokens(file) for name, file in held.items() if name not in holdings.tokens}
        return holdings


def narrowed_to(question: Question, study: Assembly, holdings: Holdings) -> Assembly:
    """Return the study with this question's context, and without the documents of other questions."""
    context = "\n\n".join(filter(None, [study.spec.context, question.context]))
    spec = study.spec.model_copy(update={"context": context})
    if not (withheld := holdings.withheld_from(question)):
        return replace(study, spec=spec, notes=[])
    files = [file for file in study.files if file.name not in withheld]
    spec.skipped = []
    spec.cast = {role: model for role, model in spec.cast.items() if role != "clerk" or files or spec.web}
    return replace(study, spec=spec, notes=[], files=files, corpus=study.corpus_of(files) if files else None)


def _located(name: str, question: Question, file: Path | None) -> str:
    """Resolve a document's path, which is relative to the file of questions and may have been written on Windows."""
    if is_url(name):
        return name
    path = name.replace("\\", "/")
    if file is None:
        return path
    found = os.path.realpath(file.parent / Path(path).expanduser())
    if not os.path.exists(found):  # noqa: PTH110  Path.exists raises on a name too long.
        raise InputError(f"{file}, {question.place}: there is no '{name}'. Separate several documents with ; or |.")
    return found


def _places(files: Iterable[SourceFile]) -> Places:
    places: defaultdict[PurePath, list[SourceFile]] = defaultdict(list)
    for file in files:
        for place in {folder for name in _spellings(file.name) for folder in (name, *name.parents)}:
            places[place].append(file)
    return dict(places)


def _within(places: Places, name: PurePath) -> list[SourceFile]:
    """Find the files at a path. An upload may have more or fewer folders in its name than the path has."""
    if name in places or name.is_absolute():
        return places.get(name, [])
    alike = [place for place in places if not place.is_absolute() and _end_alike(place.parts, name.parts)]
    return places[alike[0]] if len(alike) == 1 else []


def _end_alike(first: Sequence[str], second: Sequence[str]) -> bool:
    shorter = min(len(first), len(second))
    return shorter > 0 and first[-shorter:] == second[-shorter:]


def _spellings(name: str) -> set[PurePath]:
    return {PurePath(name), PurePath(os.path.realpath(os.path.expanduser(name)))}  # noqa: PTH111


def _tokens(file: SourceFile) -> int:
    return sum(estimate_tokens(document.text) for document in file.documents)

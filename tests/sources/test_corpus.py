"""Sentence ids, the index, and what a protocol can ask of its sources."""

import asyncio
import os
import random
import shutil
import sqlite3
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import write_files

import rebut
from rebut.case.entries import Replacement
from rebut.case.sources import version_of
from rebut.clerk.search.retrieval import Retriever
from rebut.clerk.search.source_search import SourceSearch
from rebut.cli.output import print_result
from rebut.engine.templates import Prompts, Trim
from rebut.models.embedded.encoders import Encoders
from rebut.readers.document import Document
from rebut.record.documents import SourceFile
from rebut.sources import index, keywords
from rebut.sources.corpus import Corpus
from rebut.sources.files import read_paths
from rebut.sources.identity import sources_called
from rebut.sources.shown import shown_text
from rebut.text import digest

FILLER = "The committee met in the long room above the market hall, and went through the minutes of its last meeting."


def files_of(texts):
    return [SourceFile(f"/in/{name}", digest(text), [Document(text)], name) for name, text in texts.items()]


def ids(corpus):
    passages = corpus.passages_of(corpus.sources)
    return {sentence.id: (passage.path, sentence.quote) for passage in passages for sentence in passage.sentences}


def library_of(corpus):
    spec = SimpleNamespace(retrieval="keyword", encoders=Encoders())
    return SourceSearch(SimpleNamespace(corpus=corpus, web=None, inherited_pages=[], spec=spec))


def test_ids_survive_an_added_file_and_a_moved_folder(tmp_path):
    folder = write_files(tmp_path / "a", {"m/one.txt": "One. Two.", "m/two.txt": FILLER})
    before = ids(Corpus(read_paths([folder]).files))
    shutil.move(folder, moved := tmp_path / "b")
    shutil.rmtree(Path(os.environ["REBUT_HOME"], "cache"))
    write_files(moved, {"a.txt": FILLER})

    after = ids(Corpus(read_paths([moved]).files))
    assert before.items() < after.items() and len(before) == 3
    assert all(len(name) == len("S12345.1") for name in after)


def test_sources_whose_hashes_collide_get_different_numbers_and_the_earlier_keeps_its_own():
    files = files_of({f"{n}.txt": "A line." for n in range(1_500)})
    few, many = (
        {source.name: source.number for source in Corpus(some).sources.values()} for some in (files[:900], files)
    )
    assert few.items() < many.items()
    assert len(set(many.values())) == 1_500 and max(many.values()) > 99_999


def test_no_number_of_a_run_from_the_first_release_is_given_out_again():
    [file] = files_of({"long.txt": "\n\n".join(f"{FILLER} {n}" for n in range(2_000))})
    [source] = Corpus([replace(file, path="")]).sources.values()
    assert source.number > len(file.documents[0].text) // 20 > 10_000


def test_only_added_or_changed_files_are_indexed_and_searches_equal_those_of_a_fresh_index(monkeypatch, tmp_path):
    chance, vocabulary = random.Random(1), FILLER.split()
    cut = []
    monkeypatch.setattr(
        index, "passages", lambda document, real=index.passages: cut.append(document.text) or real(document)
    )

    def prose():
        return "\n\n".join(chance.choice([FILLER, " ".join(chance.choices(vocabulary, k=25))]) for _ in range(4))

    texts = {f"{n}.txt": prose() for n in range(0, 20, 2)}
    Corpus(files_of(texts))
    for step in range(8):
        cut.clear()
        texts[f"{chance.randrange(20)}.txt"] = added = prose()
        grown = Corpus(files := files_of(dict(sorted(texts.items()))))
        assert cut == [added]
        with monkeypatch.context() as elsewhere:
            elsewhere.setenv("REBUT_HOME", str(tmp_path / f"fresh-{step}"))
            fresh = Corpus(files)
        assert (ids(grown), grown.size) == (ids(fresh), fresh.size)
        assert grown.keyword_search("market minutes", 10) == fresh.keyword_search("market minutes", 10)


def test_a_removed_file_leaves_no_word_in_the_index():
    kept = {f"{n}.txt": f"{FILLER} {n}" for n in range(5)}
    Corpus(files_of(kept | {"secret.txt": "The password is xylophonic."}))
    Corpus(files := files_of(kept))
    [path] = index.cache_folder(file.digest for file in files).glob("*.db")
    assert b"xylophon" not in path.read_bytes()
    assert sqlite3.connect(path).execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_only_an_added_file_is_embedded(monkeypatch):
    embedded = []

    async def embed(self, texts, on_progress=None):
        embedded.extend(texts)
        return np.array([[len(text), 1] for text in texts], dtype=np.float32)

    async def rerank(self, pairs):
        return np.zeros(len(pairs))

    monkeypatch.setattr(Encoders, "embed", embed)
    monkeypatch.setattr(Encoders, "rerank", rerank)
    debate = SimpleNamespace(spec=SimpleNamespace(encoders=Encoders()), progress=print)
    debate.exclusively = lambda name: asyncio.Lock()
    texts = {f"{n}.txt": f"Note {n}." for n in range(5)}
    for folder in (texts, {"new.txt": "A new note."} | texts):
        embedded.clear()
        found = asyncio.run(Retriever(debate, Corpus(files_of(folder))).search(["query"], 1, by_meaning=True))
    assert embedded == ["A new note.", "query"] and found[0].path == "new.txt"


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("병가가 감소했다", "시범 운영 동안 직원들의 병가는 크게 줄었다."),
        ("댐이", "그 댐은 낡았다."),
        ("เขื่อน", "เราสร้างเขื่อนใหม่"),
    ],
)
def test_words_are_found_whatever_is_joined_to_them(query, text):
    texts = {f"{n}.txt": f"위원회는 {n}번째 회의에서 다음 일정을 정했다." for n in range(9)} | {"last.txt": text}
    corpus = Corpus(files_of(texts))
    assert corpus.passages(corpus.keyword_search(query, 5))[0].text == text
    assert keywords.ranked(list(texts.values()), query)[0] == 9


def test_a_repeated_passage_is_found_once_but_belongs_to_both_files():
    files = files_of({"old.txt": FILLER, "new.txt": f"{FILLER}\n\nNothing else.", "copy.txt": FILLER})
    corpus = Corpus(files)
    assert [passage.path for passage in corpus.passages(corpus.keyword_search("market", 9))] == ["old.txt"]
    assert [
        passage.text
        for passage in library_of(corpus).passages_of(
            source.name for source in sources_called("copy.txt", corpus.sources.values())
        )
    ] == [FILLER]
    assert [passage.path for passage in library_of(corpus).everything()] == [
        "old.txt",
        "new.txt",
        "new.txt",
        "copy.txt",
    ]

    corpus = Corpus(files, [Replacement(old="/in/old.txt", new="/in/new.txt")])
    assert [passage.path for passage in corpus.passages(corpus.keyword_search("market", 9))] == ["new.txt"]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("Legal/Lease.txt", ["Legal/Lease.txt"]),
        (".\\legal\\LEASE.TXT", ["Legal/Lease.txt"]),
        ("documents/legal/lease.txt", ["Legal/Lease.txt"]),
        ("lease", ["Legal/Lease.txt"]),
        ("report.txt", ["sept/report.txt", "nov/report.txt"]),
        ("nov/report.txt", ["nov/report.txt"]),
        ("ease.txt", []),
        ("", []),
    ],
)
def test_a_file_is_opened_by_any_reasonable_spelling_of_its_name(name, found):
    corpus = Corpus(files_of({"Legal/Lease.txt": "Rent.", "sept/report.txt": "Old.", "nov/report.txt": "New."}))
    assert [source.path for source in sources_called(name, corpus.sources.values())] == found


def test_models_see_each_source_once_under_its_path_title_and_date():
    old = Document(f"{FILLER}\n\n{FILLER} Again.", title="Survey", date="2026-09-01")
    files = [SourceFile("/a/r.txt", "1", [old], "r.txt"), SourceFile("/b/r.txt", "2", [Document("New.")], "r.txt")]
    library = library_of(Corpus(files, [Replacement(old="/a/r.txt", new="/b/r.txt")]))
    heading = 'a/r.txt, "Survey", dated 2026-09-01 (REPLACED by b/r.txt, so it weighs nothing)'

    shown = Prompts()("passages", passages=library.everything()).render().split("\n")
    assert [line for line in shown if line.startswith("From")] == [f"From {heading}:", "From b/r.txt:"]
    listed = Prompts()("inventory", inventory=library.inventory()).render().split("\n")
    assert listed[1:-1] == [f"- {heading}: 68 tokens", "- b/r.txt: 5 tokens"]


def test_a_file_counts_as_shown_by_its_id_or_its_text_and_not_if_it_was_trimmed_away():
    corpus = Corpus(files := files_of({"a.txt": FILLER, "b.txt": "Under <b>5</b>.", "c.txt": FILLER + " More."}))
    prompt = Prompts()("passages", passages=library_of(corpus).everything())
    messages = [prompt.render(Trim(140)), "Under &lt;b>5&lt;/b>."]
    assert shown_text(corpus, messages, encoders_read=False).keys() == {version_of(file.digest) for file in files[:2]}


def test_files_that_no_model_saw_are_named_beside_the_answer_and_counted_in_an_export(hosted, docs, capsys):
    write_files(docs, {f"minutes/{n}.txt": f"The tram line was raised at meeting {n}." for n in range(60)})
    write_files(docs, {"a-deed.txt": "Nothing may be built on the meadow.", "broken.pdf": "Not a PDF."})
    result = rebut.check("The tram line improves journey times.", **hosted)

    assert str(docs / "a-deed.txt") in result.sources.unseen
    assert not {cited.source for checked in result.claims for cited in checked.evidence} & set(result.sources.unseen)
    print_result(result, as_json=False)
    top = capsys.readouterr().out.partition("Sources")[0]
    assert "a-deed.txt" in top and "broken.pdf" in top
    for format in ("markdown", "html"):
        top = rebut.export(result.id, format).partition("Sources")[0]
        assert "Not read" in top and f"{len(result.sources.unseen)} files" in top


def test_what_was_shown_carries_over_to_a_linked_run(decide, server):
    result = decide()
    assert result.sources.unseen == []
    assert rebut.rejudge(result.id, model="compat:other", base_url=server.url).sources.unseen == []

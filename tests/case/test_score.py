from hypothesis import given
from hypothesis import strategies as st

from rebut import Evidence
from rebut.case.claims import opposite
from rebut.case.copies import copy_groups
from rebut.case.score import Finding, favoured, score_evidence

FOLDERS = st.lists(st.lists(st.sampled_from(["for", "against"]), min_size=1, max_size=5), min_size=1, max_size=6)


def source(name, number, sides, preface=""):
    quotes = [f"fact{number} item{number}x{n} about{number} thing{n}y{number}." for n in range(len(sides))]
    findings = [
        Finding(side=side, evidence=Evidence(id="S1.1", source=name, quote=quote, location="", start=n, end=n))
        for n, (side, quote) in enumerate(zip(sides, quotes, strict=True))
    ]
    return findings, {name: preface + " ".join(quotes)}


def score(sources):
    findings = [finding for found, _ in sources for finding in found]
    texts = {name: text for _, named in sources for name, text in named.items()}
    return score_evidence(findings, copy_groups(texts))


def folder(sides):
    return [source(f"{n}.txt", n, helped) for n, helped in enumerate(sides)]


@given(FOLDERS)
def test_the_mirror_image_has_the_opposite_lean(sides):
    assert score(folder(sides)).lean == -score(folder([list(map(opposite, helped)) for helped in sides])).lean


@given(FOLDERS, st.randoms(use_true_random=False))
def test_neither_copies_nor_order_change_the_lean(sides, random):
    sources = folder(sides) + [source(f"copy{n}.txt", 0, sides[0], f"Forwarded by office {n}. ") for n in range(3)]
    random.shuffle(sources)
    assert score(sources).lean == score(folder(sides)).lean
    assert len(score(sources).sources) == len(sides)


@given(st.lists(st.integers(0, 20), min_size=2, max_size=6), st.randoms(use_true_random=False))
def test_among_any_number_of_sides_only_a_clear_lead_over_the_next_counts(weights, random):
    sides = list(zip("ABCDEF", weights, strict=False))
    (best, most), (_, next_most) = sorted(sides, key=lambda side: -side[1])[:2]
    random.shuffle(sides)
    assert favoured(dict(sides)) == (best if most and 3 * most >= 5 * next_most else None)


def test_one_long_source_does_not_outvote_several_short_ones():
    result = score(folder([["for"] * 40, *[["against"]] * 4]))
    assert (round(result.weight_for, 6), result.weight_against, result.favours) == (1, 2, "against")

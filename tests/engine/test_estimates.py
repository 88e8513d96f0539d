"""The bill, by the stand-in's own account, falls within the estimate's range."""

import pytest
from helpers import write_files
from standin import Answer

import rebut

SITES = ["Alder", "Birch", "Cedar", "Damson", "Elder", "Fir"]


def bill_and_estimate(
    server, folder, effort, thinking, options, *, notes=2, named=True, model="openai:gpt-5.4", **chosen
):
    """Run `decide` on a folder with so many notes on each option, and so many tokens of thinking in every call."""
    sites = SITES[:options]
    files = {
        f"{site}-{number}.txt": f"The {site} site improves delivery times in district {number}, by the survey. "
        + f"Traffic near {site} was counted on every weekday in the spring of that year. " * number
        for site in sites
        for number in range(notes)
    }
    if options == 2:  # The stand-in argues for the second of two options only from the harms of the first.
        files |= {
            f"harm-{number}.txt": f"The Alder site harms the shops of district {number}." for number in range(notes)
        }
    settings = server.settings(f"{model}@{effort}" if effort else model)
    settings |= {"docs": write_files(folder / f"{options}-{notes}", files), "budget": 1_000}
    question = f"Should we choose {', '.join(sites[:-1])} or {sites[-1]}?"
    chosen |= {"options": sites} if named else {}
    server.script = lambda request: Answer(reasoning="hmm " * thinking)
    estimate = rebut.estimate("decide", question, chosen, **settings)
    assert rebut.run("decide", question, chosen, **settings).status == "complete"
    return server.billed, estimate


@pytest.mark.parametrize(
    ("effort", "thinking", "options"),
    [(None, 0, 2), (None, 6_000, 6), ("none", 0, 6), ("low", 1_000, 2), ("medium", 2_000, 4), ("high", 6_000, 3)],
)
def test_the_bill_is_within_the_range_which_is_narrow_for_a_named_effort(effort, thinking, options, server, tmp_path):
    billed, estimate = bill_and_estimate(server, tmp_path, effort, thinking, options, named=options % 3 == 0)
    assert estimate.low_usd <= billed <= estimate.high_usd
    assert effort is None or estimate.high_usd <= 4 * estimate.low_usd


def test_the_searches_that_seats_may_make_are_counted(server):
    def searches(lookups):
        return rebut.estimate(
            "decide", "Alder or Birch?", model="openai:gpt-5.4", web="exa", lookups=lookups
        ).usage.searches

    assert searches(4) > searches(0) == 1


def test_the_range_allows_for_seats_that_look_nothing_up(server, tmp_path):
    billed, estimate = bill_and_estimate(server, tmp_path, "none", 0, 2, notes=12, reading=0)
    assert estimate.low_usd <= billed <= estimate.high_usd

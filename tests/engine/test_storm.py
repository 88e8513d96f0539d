"""A short fault storm. `benchmarks/fault_storm.py` runs a long one."""

import pytest
from storm import FORMATS, storm


@pytest.mark.parametrize("seed", range(len(FORMATS)), ids=FORMATS)
@pytest.mark.slow
def test_no_fault_becomes_an_opinion_or_passes_the_budget(seed, tmp_path):
    run = storm(seed, tmp_path)
    assert (run.problems, run.faults.total() > 0) == ([], True)

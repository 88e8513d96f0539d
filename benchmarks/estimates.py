"""Whether the stand-in's bill for a `decide` falls within the estimate's range, and how wide that range is.

python benchmarks/estimates.py
"""

import itertools
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from engine.test_estimates import bill_and_estimate
from standin import StandIn

# The tokens of thinking in each call that are tried at each effort.
THINKING = {None: (0, 6_000), "none": (0,), "low": (300, 1_200), "medium": (1_000, 4_000), "high": (2_000, 6_000)}
# The model, the number of options, and the number of notes on each.
RUNS = [("openai:gpt-5.4", 2, 2), ("openai:gpt-5.4", 6, 2), ("openrouter:anthropic/claude-sonnet-5.5", 4, 25)]


def main() -> None:
    inside, widths = [], []
    with TemporaryDirectory() as folder:
        os.environ |= {"REBUT_HOME": folder}
        Path(folder, "config.toml").write_text('retrieval = "keyword"')
        for (model, options, notes), effort in itertools.product(RUNS, THINKING):
            for thinking in THINKING[effort]:
                with StandIn() as server:
                    billed, estimate = bill_and_estimate(
                        server, Path(folder), effort, thinking, options, notes=notes, model=model
                    )
                low, high = estimate.low_usd, estimate.high_usd
                inside.append(low <= billed <= high)
                widths += [high / low] if effort else []
                print(f"{model} {options} options, {effort} {thinking}: ${billed:.3f} in ${low:.3f} to ${high:.3f}")
    print(f"{sum(inside)} of {len(inside)} bills inside. With an effort, top over bottom is at most {max(widths):.2f}.")


if __name__ == "__main__":
    main()

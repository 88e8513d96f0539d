"""`rebut research` on the embedded models, from an empty data folder.

Usage: python benchmarks/embedded_research.py QUESTION FOLDER
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter

import rebut

question, folder = sys.argv[1:]
with tempfile.TemporaryDirectory() as home:
    os.environ["REBUT_HOME"] = home
    began = time.monotonic()
    subprocess.run(
        [sys.executable, "-m", "rebut", "research", question, "--docs", folder], stdin=subprocess.DEVNULL, check=True
    )
    seconds, result = time.monotonic() - began, rebut.show(rebut.runs()[0].id)
sides = dict(Counter(belief.side for belief in result.beliefs))
print(f"\n{seconds:.0f} s, {len(result.rounds)} rounds, beliefs by side {sides}")
print(f"coherence {result.clarity.coherence:.2f}, clarity {result.clarity.score:.2f}")

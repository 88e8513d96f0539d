"""Time, memory and substance of `rebut decide` on the embedded models, from an empty data folder. POSIX only.

Usage: python benchmarks/embedded_decide.py "We should build hydroelectric dams" DATA/motions/hydroelectric-dams
"""

import os
import resource
import subprocess
import sys
import tempfile
import time

import rebut


def main(motion: str, folder: str) -> None:
    home = tempfile.TemporaryDirectory()
    os.environ["REBUT_HOME"], began = home.name, time.monotonic()
    command = [sys.executable, "-m", "rebut", "decide", motion, "--docs", folder]
    subprocess.run(command, stdin=subprocess.DEVNULL, check=True)
    seconds = time.monotonic() - began
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    result = rebut.show(rebut.runs()[0].id)
    cpu = used.ru_utime + used.ru_stime
    print(f"\n{seconds:.0f} s, {cpu:.0f} s of CPU, peak memory {peak / 1e9:.1f} GB, verdict {result.verdict}")
    for side in ("for", "against"):
        claims = [claim for claim in result.claims if claim.side == side]
        print(f"{side}: {sum(claim.status == 'supported' for claim in claims)} supported claims of {len(claims)}")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""What would be masked or skipped as a secret in some ordinary documents. The right answer is nothing.

Usage: python benchmarks/masking.py PATH...
Each PATH is a file or a folder. The exit status is 1 if anything is masked or skipped as a secret.
"""

import sys

from rebut.readers.credentials import EXPORT, SECRET
from rebut.readers.document import MASKED
from rebut.readers.masking import MASK
from rebut.sources.files import try_paths


def report(path: str) -> int:
    """Print the counts for one path, and each finding. Return the number of findings."""
    reading = try_paths([path])
    findings = [
        f"{skipped.source}: {skipped.reason}"
        for skipped in reading.skipped
        if skipped.reason in (SECRET, EXPORT) or "private key" in skipped.reason
    ]
    characters = 0
    for file in reading.files:
        for document in file.documents:
            characters += len(document.text)
            if any(notice.startswith(MASKED) for notice in document.notices):
                start = document.text.find(MASK)
                findings.append(f"{file.name}: {document.text[max(0, start - 60) : start + 60]!r}")
    print(f"{path}: {len(reading.files):,} files, {characters:,} characters, {len(findings)} masked or skipped")
    for finding in findings:
        print(f"  {finding}")
    return len(findings)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    counts = [report(path) for path in sys.argv[1:]]
    sys.exit(1 if any(counts) else 0)

"""The seat test, taken by a model that no API reaches. For any other, use `rebut models --test -m MODEL`.

python benchmarks/seat_test.py > prompts.txt    # the prompts, without their answers
python benchmarks/seat_test.py replies.json     # mark one JSON object that has a reply under each prompt's name
"""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from standin import StandIn
from standin.candidate import is_seat_test

import rebut
from rebut.text import digest


def main() -> None:
    replies = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")) if sys.argv[1:] else None
    prompts = {}

    def script(request):
        if not is_seat_test(request):
            return {"city": "Paris"}
        name = digest(request.messages[0], request.prompt.partition("\n\nAn earlier attempt")[0])[:6]
        prompts[name] = request.text
        return None if replies is None else replies.get(name, "No reply was given.")

    with TemporaryDirectory() as folder, StandIn(script, parameters=None) as server:
        os.environ["REBUT_HOME"] = folder
        trial = rebut.list_models("compat:player", test=True, base_url=server.url).trials["compat:player"]
    if replies is None:
        print("\n\n".join(f"===== {name} =====\n{text}" for name, text in sorted(prompts.items())))
    else:
        print(trial.model_dump_json(indent=2, include={"works", "seats"}))


if __name__ == "__main__":
    main()

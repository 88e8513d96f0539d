"""Each speed figure beside its floor, from the same run. POSIX only, and best on a quiet machine.

Usage: python benchmarks/speed.py [formats cpu saturation scale workers commands]
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit

import rig
from pydantic_ai import Agent, NativeOutput, StructuredDict, messages
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

import rebut
from rebut.studies import standings

LATENCY = 0.5
SHORT = "[match]\nrounds = 0\naudience = 1"


def report(what: str, figure: float, floor: float, unit: str) -> None:
    print(f"{what}: {figure:.3g} {unit} against {floor:.3g}, or {figure / floor:.2f} times", flush=True)


def formats() -> None:
    with rig.provider(LATENCY) as server, tempfile.TemporaryDirectory() as workspace:
        shared = {"model": "compat:m-1", "base_url": server.url, "docs": rig.DOCS, "retrieval": "keyword"}
        for name in ("decide", "panel", "solo", "research", "check", "match", "plan"):
            extra = {"workspace": workspace, "yes": True} if name == "plan" else {}
            assert getattr(rebut, name)(rig.MOTION, **shared, **extra).status == "complete"
            requests = server.take()
            chain = rig.sequential_calls(requests)
            report(f"{name}, {len(requests)} calls, {chain} in a row", rig.span(requests), chain * LATENCY, "s")


def cpu() -> None:
    """Time five interleaved pairs, after one to warm up. Each side sends the requests of ten matches."""

    async def bare(url: str, requests: list) -> None:
        model = OpenAIChatModel("m", provider=OpenAIProvider(url, "none"))
        agents, slots = {}, asyncio.Semaphore(16)

        async def send(request) -> None:
            if (shape := json.dumps(request.schema)) not in agents:
                agents[shape] = Agent(
                    model, output_type=NativeOutput(StructuredDict(request.schema)) if request.schema else str
                )
            parts = {"system": messages.SystemPromptPart, "user": messages.UserPromptPart}
            history = [
                messages.ModelRequest([parts[role](text)])
                if role in parts
                else messages.ModelResponse([messages.TextPart(text)])
                for role, text in request.messages[:-1]
            ]
            async with slots:
                await agents[shape].run(request.prompt, message_history=history)

        await asyncio.gather(*map(send, requests))

    os.environ["PYDANTIC_AI_NO_BANNER"] = "1"
    with rig.provider(0, keep_bodies=True) as server:
        file, pairs = rig.cup(server.url, 5, "swap_sides = false\nmotions_per_matchup = 1"), []
        for _ in range(6):
            began = time.process_time()
            rebut.tournament(file, new=True)
            ours, requests = time.process_time() - began, server.take()
            began = time.process_time()
            asyncio.run(bare(server.url, requests))
            pairs.append([1e3 * seconds / len(requests) for seconds in (ours, time.process_time() - began)])
            assert len(server.take()) == len(requests)
    report("CPU a call, and a bare agent's", *map(statistics.median, zip(*pairs[1:], strict=True)), "ms")


def play(*arguments: object) -> tuple[dict, float, float]:
    """Play a tournament in a process of its own. Return its result, seconds and peak megabytes."""
    began = time.monotonic()
    process = rig.start_cli("tournament", *arguments, "--new", "--json", stderr=subprocess.DEVNULL)
    result, usage = json.load(process.stdout), os.wait4(process.pid, 0)[2]
    assert result["status"] == "complete", result["stop_reason"]
    return result, time.monotonic() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def saturation() -> None:
    with rig.provider(0.2) as server:
        _, seconds, _ = play(
            rig.cup(server.url, 10, "swap_sides = false\nmotions_per_matchup = 1"), "--concurrency", 10
        )
        floor = len(requests := server.take()) * 0.2 / 10
        report("45 debates at 10 calls in flight and 0.2 s a call", seconds, floor, "s")
        report("The same, from first request to last reply", rig.span(requests), floor, "s")
    with rig.provider(4) as server:
        play(rig.cup(server.url, 5, f"motions_per_matchup = 2\n{SHORT}"), "--concurrency", 200)
        print(f"Calls in flight at once: {rig.most_in_flight(server.take())}")


def scale() -> None:
    with rig.provider(0) as server:
        (_, *few), (result, *many) = (
            play(rig.cup(server.url, 5, f"motions_per_matchup = {n}\n{SHORT}")) for n in (5, 50)
        )
        report("1,000 debates, and 100", many[0], few[0], "s")
        report("Their memory", many[1], few[1], "MB")
        seconds = timeit.timeit(lambda: standings.from_ballots(rebut.show(result["id"])), number=1)
        print(f"Their leaderboard, with intervals and the judge analysis: {seconds:.2f} s")


def workers() -> None:
    with rig.provider(LATENCY) as server, rig.Postgres() as postgres, rig.Temporal() as temporal:
        cluster = ["--temporal", temporal.address, "--store", postgres.new_database()]
        file, crew, rates = rig.cup(server.url, 4, f"motions_per_matchup = 5\n{SHORT}"), [], []
        try:
            for size in (1, 3):
                crew += [
                    rig.start_worker(*cluster, "--debates", 4, "--concurrency", 4) for _ in range(size - len(crew))
                ]
                play(file, *cluster)
                rates.append(len(requests := server.take()) / rig.span(requests))
        finally:
            for worker in crew:
                worker.kill()
    report("Three workers, and one", rates[1], rates[0], "calls/s")


def commands() -> None:
    def median(*arguments: str) -> float:
        command = [sys.executable, "-m", "rebut", *arguments]
        times = timeit.repeat(lambda: subprocess.run(command, capture_output=True, check=True), number=1, repeat=9)
        return statistics.median(times)

    with rig.provider(0) as server:
        run = rebut.decide(rig.MOTION, model="compat:m-1", base_url=server.url, docs=rig.DOCS, retrieval="keyword").id
        print(f"rebut --help: {median('--help'):.2f} s")
        for name in ("decide", "plan", "resume"):
            print(f"rebut {name} --help: {median(name, '--help'):.2f} s")
        inside = timeit.timeit(lambda: rebut.contest(run, strike="pilot-report.md"), number=1)
        command = median("contest", run, "--strike", "pilot-report.md")
        print(f"Striking a source: {inside:.2f} s, or {command:.2f} s as a command")


if __name__ == "__main__":
    sections = {section.__name__: section for section in (formats, cpu, saturation, scale, workers, commands)}
    for name in sys.argv[1:] or sections:
        sections[name]()

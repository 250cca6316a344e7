"""Speed and memory against their targets: `make bench`. docs/evaluation.md has the method."""

import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import anyio
import mcp
import pexpect

from coursebot.catalog.records import page_key
from coursebot.search.encoder.vectors import CACHE_FILE
from tests import madeup_lessons
from tests.measure.turns import real_guides
from tests.standins.learn import LearnServer
from tests.standins.model import KEY, ModelServer, answer, call, cite_first
from tests.support import (
    COMMAND,
    LESSON_QUESTION,
    QUESTIONS,
    REAL_REPLY,
    clean_environment,
    encoder_folder,
    read_lines,
)

ROUNDS = 15
PROBLEM = "Every week I copy numbers from emails into a spreadsheet by hand"
_IMPORT = 'rm -f other/profile.json; COURSEBOT_HOME=other exec "$@" profile import transcript.json'
SLOW_SECONDS = 2
WORDS_ALONE = ["env", "COURSEBOT_ENCODER=none", *COMMAND]
NO_MODEL = [*COMMAND, "--provider", "none"]
LESSON = [sys.executable, Path(__file__).with_name("lesson.py")]
# A child's peak memory starts at its parent's, so each is launched by a fresh, small Python.
_LAUNCHER = """import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def measure(command, environment):
    """Seconds and peak MiB of one whole process."""
    report = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *command], env=environment)
    seconds, peak = map(float, report.split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def whole_processes(environment):
    commands = {
        "The lesson's script": [*LESSON, LESSON_QUESTION],
        "A question, with a model": [*COMMAND, LESSON_QUESTION],
        "  the same, by words alone": [*WORDS_ALONE, LESSON_QUESTION],
        "A question, no model": [*NO_MODEL, PROBLEM],
        "search": [*COMMAND, "search", "deploy", "containers", "--product", "Azure"],
        "  by words alone": [*WORDS_ALONE, "search", "deploy", "containers", "--product", "Azure"],
        "--help": [*COMMAND, "--help"],
        "status": [*COMMAND, "status"],
        "info EXAM, with a cached guide": [*COMMAND, "info", "AZ-104"],
        "ready": [*COMMAND, "ready"],
        "Importing 2,000 modules": ["sh", "-c", _IMPORT, "sh", *COMMAND],
    }
    measure([*COMMAND, "plan", "AZ-104", "--save"], environment)
    rounds = [{n: measure(c, environment) for n, c in commands.items()} for _ in range(ROUNDS + 1)]
    measure([*COMMAND, "status", "--clear", "--yes"], environment)
    kept = rounds[1:]  # the first fills Python's bytecode cache
    return {n: (median(r[n][0] for r in kept), max(r[n][1] for r in kept)) for n in commands}


def repl(environment, questions, *, phrases=False):
    """Milliseconds of each search and of each whole turn, from the REPL's own trace."""
    with ModelServer() as server:
        for question in questions:
            arguments = question["call"] | {"related": question["related"] if phrases else None}
            server.replies(call("search_courses", **arguments), answer("A line.\n" * 10))
        subprocess.run(
            [*COMMAND, "chat", "--trace-file", "trace.jsonl"],
            input="\n".join(question["question"] for question in questions).encode(),
            env=environment | {"OPENAI_BASE_URL": f"{server.url}/v1"},
            capture_output=True,
            check=True,
        )
    steps = read_lines(Path("trace.jsonl"))
    called, returned, ended = (
        [s["ms"] for s in steps if s["step"] == name]
        for name in ("tool_call", "tool_result", "answer")
    )
    searches = [end - start for start, end in zip(called, returned, strict=True)]
    return p95(searches[1:]), p95(ended[1:])  # the first turn loads the SDK and opens the cache


def prompt_cache(environment, questions):
    """The share of each request that the next one does not start with, over four turns."""
    with ModelServer() as server:
        for question in questions[:4]:
            server.replies(call("search_courses", **question["call"]), cite_first)
        subprocess.run(
            [*COMMAND, "chat"],
            input="\n".join(question["question"] for question in questions[:4]).encode(),
            env=environment | {"OPENAI_BASE_URL": f"{server.url}/v1"},
            capture_output=True,
            check=True,
        )
    prompts = [json.dumps([b["tools"], b["instructions"], *b["input"]])[:-1] for b in server.bodies]
    pairs = (zip(*pair, strict=False) for pair in itertools.pairwise(prompts))
    reused = sum(len(list(itertools.takewhile(lambda c: c[0] == c[1], pair))) for pair in pairs)
    return 100 - 100 * reused / sum(map(len, prompts[:-1]))


def slow(server_class, seconds=SLOW_SECONDS):
    class Slow(server_class):
        def handle(self, request):
            time.sleep(seconds)
            return super().handle(request)

    return Slow


def added_by_meaning(environment, *, has_vectors):
    """Seconds, for a question to a model that takes a second to reply."""
    with slow(ModelServer, 1)() as model:
        environment = environment | {"OPENAI_BASE_URL": f"{model.url}/v1"}

        def seconds(encoder):
            if not has_vectors:
                Path(CACHE_FILE).unlink(missing_ok=True)
            related = ["Power Automate", "Office Scripts", "AI Builder"]
            model.replies(call("search_courses", query=PROBLEM, related=related))
            return measure([*COMMAND, PROBLEM], environment | encoder)[0]

        return median(seconds({}) - seconds({"COURSEBOT_ENCODER": "none"}) for _ in range(7))


def importing(reply, environment):
    """A list of 20,000 lines, and 3.8 MB of text with no line that we know."""
    titles = itertools.cycle(module["title"] for module in reply["modules"])
    lines = (f"- [x] [{next(titles)}](notes/{n}.md), week {n}" for n in range(20_000))
    Path("list.md").write_text("\n".join(lines))
    chance, pieces = random.Random(0), ["azure ", "[", "](", "|", "<br>", "data ", '"', "AZ-"]
    odd_lines = ("".join(chance.choices(pieces, k=1000))[:1900] for _ in range(2000))
    Path("odd.txt").write_text("\n".join(odd_lines))
    command = [*COMMAND, "profile", "import", "--take", "none"]
    return [measure([*command, name], environment) for name in ("list.md", "odd.txt")]


def editing_ten_goals(environment):
    """Seconds for one edit of a saved plan with ten goals."""
    goals = "AZ-900, AZ-104, AZ-204, AZ-400, DP-900, SC-900, Python, Power BI, Kubernetes, GitHub"
    measure([*COMMAND, "plan", goals, "--save", "--yes"], environment)
    edits = (["status", "--replan", "--first", goal] for goal in goals.split(", ")[1:])
    seconds = median(measure([*COMMAND, *edit], environment)[0] for edit in edits)
    measure([*COMMAND, "status", "--clear", "--yes"], environment)
    return seconds


def reading_a_cached_unit(reply, learn, environment):
    """Seconds from the start of the process until the unit is drawn on a terminal."""
    module = reply["modules"][0]
    madeup_lessons.serve(learn, page_key(module["url"]).removeprefix("modules/"))
    program, *arguments = map(str, [*COMMAND, "read", module["uid"], "--unit", "2"])

    def seconds():
        began = time.perf_counter()
        reader = pexpect.spawn(program, arguments, env=environment | {"TERM": "xterm"})
        reader.expect_exact("q: leave")
        took = time.perf_counter() - began
        reader.send("q")
        reader.expect(pexpect.EOF)
        return took

    seconds()  # this fetches the unit
    return median(seconds() for _ in range(ROUNDS))


def first_question(reply, environment):
    """With an empty cache, and services that take SLOW_SECONDS for each request."""
    with slow(LearnServer)(reply) as learn, slow(ModelServer)() as model:
        services = {
            "COURSEBOT_CATALOG_URL": learn.catalog_url,
            "OPENAI_BASE_URL": f"{model.url}/v1",
        }
        shares = []
        for number in range(3):
            fresh = environment | services | {"COURSEBOT_HOME": f"empty-{number}"}
            ours, lesson = (measure([*c, LESSON_QUESTION], fresh)[0] for c in (COMMAND, LESSON))
            shares.append(ours / lesson)
    return median(shares)


def mcp_server(environment, questions):
    """Milliseconds of a search through the SDK's client, and the server's growth in MiB."""
    # The shell writes its process id and then becomes the server.
    script = ["-c", 'echo $$ > mcp.pid; exec "$@"', "sh", *COMMAND, "mcp"]
    server = mcp.StdioServerParameters(command="sh", args=script, env=environment)
    times, sizes = [], []

    async def search_many_times():
        async with mcp.Client(server) as client:
            for number, question in zip(range(1, 2001), itertools.cycle(questions)):
                arguments = question["call"] | {"related": question["related"]}
                began = time.perf_counter()
                result = await client.call_tool("search_courses", arguments)
                times.append((time.perf_counter() - began) * 1000)
                assert not result.is_error
                if number % 500 == 0:
                    size = ["ps", "-o", "rss=", "-p", Path("mcp.pid").read_text().strip()]
                    sizes.append(int(subprocess.check_output(size)) / 1024)

    anyio.run(search_many_times)
    return p95(times[1:]), sizes[-1] - sizes[0]


def p95(values):
    return quantiles(values, n=20)[-1]


def indexing(reply, environment, name):
    """A whole `sync` from a saved reply. Returns its cost, and the environment that uses it."""
    Path(name).write_text(json.dumps(reply))
    environment = environment | {"COURSEBOT_CATALOG_URL": name}
    words_alone = environment | {"COURSEBOT_ENCODER": "none"}
    return min(measure([*COMMAND, "sync"], words_alone) for _ in range(3)), environment


def first_with_no_model(environment):
    """Seconds, with an empty cache and the encoder on disk."""
    homes = ({"COURSEBOT_HOME": f"first-{number}"} for number in range(3))
    return median(measure([*NO_MODEL, PROBLEM], environment | home)[0] for home in homes)


def new_with_no_model(environment, questions):
    """Seconds for a question that was not asked before, so that few of its vectors are cached."""
    return median(measure([*NO_MODEL, q["question"]], environment)[0] for q in questions[:9])


def growth_of_a_later_question(small, large):
    def seconds(environment):
        return measure([*NO_MODEL, PROBLEM], environment)[0]

    return median(seconds(large) / seconds(small) for _ in range(7))


def ten_times(reply):
    def copy(record, n):
        changed = {key: f"{record[key]} {n}" for key in ("uid", "title")}
        changed["modules"] = [f"{uid} {n}" for uid in record.get("modules", [])]
        changed["study_guide"] = [{"uid": f"{e['uid']} {n}"} for e in record.get("study_guide", [])]
        return record | changed

    lists = ("modules", "learningPaths", "courses")
    return reply | {name: [copy(r, n) for n in range(10) for r in reply[name]] for name in lists}


def rows(reply, learn, environment, questions):
    """(what, measured, unit, target)"""
    processes = whole_processes(environment)
    lesson, lesson_peak = processes.pop("The lesson's script")
    yield "The lesson's script", lesson, "s", None
    yield "  its peak memory", lesson_peak, "MiB", None
    first = first_with_no_model(environment)
    yield "The first question with no model", first / lesson, "of the lesson", 4
    new = new_with_no_model(environment, questions)
    yield "A new question, with few vectors", new / lesson, "of the lesson", None
    for (name, (seconds, _)), target in zip(
        processes.items(), (None, 0.95, 0.55, None, 0.3, 0.24, 0.3, 0.48, 0.48, 0.42), strict=True
    ):
        yield name, seconds / lesson, "of the lesson", target
    yield "Peak memory, with a model", processes["A question, with a model"][1], "MiB", 250
    yield "  by words alone", processes["  the same, by words alone"][1], "MiB", 120
    yield "Peak memory, no model", processes["A question, no model"][1], "MiB", 200 / 1.048576
    added = added_by_meaning(environment, has_vectors=False)
    yield "Meaning adds, with no vector cached", added, "s", 0.5
    yield "  with the vectors cached", added_by_meaning(environment, has_vectors=True), "s", 0.15
    yield (
        "An edit of a plan with ten goals",
        editing_ten_goals(environment) / lesson,
        "of the lesson",
        0.6,
    )
    reading = reading_a_cached_unit(reply, learn, environment)
    yield "A cached unit, on a terminal", reading / lesson, "of the lesson", 0.35
    (seconds, peak), (odd_seconds, _) = importing(reply, environment)
    yield "Importing a list of 20,000 lines", seconds, "s", 10
    yield "  its peak memory", peak, "MiB", 300
    yield "Importing 3.8 MB of odd text", odd_seconds, "s", 10
    measure([*COMMAND, "sync"], environment)  # the rows below have every vector cached
    search, turn = repl(environment, questions)
    yield "One search in the REPL, p95", search, "ms", None
    yield "  as a share", search / lesson / 10, "% of the lesson", 1.8
    yield "  with three phrases", repl(environment, questions, phrases=True)[0], "ms", 72
    yield "A REPL turn, p95", turn, "ms", 120
    yield "A request that the next does not repeat", prompt_cache(environment, questions), "%", 3.6
    yield (
        "A first question, slow services",
        first_question(reply, environment),
        "of the lesson",
        1.02,
    )
    search, growth = mcp_server(environment, questions)
    yield "An MCP search with phrases, p95", search, "ms", 96
    yield "MCP memory growth, call 500 to 2,000", growth, "MiB", 2.4
    small, small_environment = indexing(reply, environment, "real.json")
    large, large_environment = indexing(ten_times(reply), environment, "large.json")
    yield "Building the index", small[0], "s", 1.8
    yield "Ten times the size: index time", large[0] / small[0], "times", 10
    yield "Ten times the size: index memory", large[1] / small[1], "times", 14.4
    growth = growth_of_a_later_question(small_environment, large_environment)
    yield "Ten times the size: later question", growth, "times", 1.5
    repl(large_environment, questions)  # this caches the vectors that the next run needs
    yield "Ten times the size: a search, p95", repl(large_environment, questions)[0], "ms", 180


def main():
    if not REAL_REPLY.exists():
        sys.exit("The benchmark needs the real reply and its questions in ../shared.")
    if not (encoder := encoder_folder()):
        sys.exit("The benchmark needs the sentence encoder, which could not be downloaded.")
    reply, questions = json.loads(REAL_REPLY.read_bytes()), read_lines(QUESTIONS)
    missed = False
    with (
        tempfile.TemporaryDirectory() as folder,
        LearnServer(reply) as learn,
        ModelServer() as model,
    ):
        os.chdir(folder)
        learn.guides = real_guides()
        finished = [{"uid": m["uid"], "title": m["title"]} for m in reply["modules"][:2000]]
        Path("transcript.json").write_text(json.dumps({"modulesCompleted": finished}))
        environment = clean_environment(
            COURSEBOT_HOME=folder,
            COURSEBOT_ENCODER=str(encoder),
            COURSEBOT_CATALOG_URL=learn.catalog_url,
            OPENAI_BASE_URL=f"{model.url}/v1",
            OPENAI_API_KEY=KEY,
        )
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        for what, value, unit, target in rows(reply, learn, environment, questions):
            verdict = (
                ""
                if target is None
                else f"target {target:<6.4g}{'met' if value <= target else 'MISSED'}"
            )
            print(f"{what:38}{value:8.2f} {unit:16}{verdict}", flush=True)
            missed |= "MISSED" in verdict
    sys.exit(missed)


if __name__ == "__main__":
    main()

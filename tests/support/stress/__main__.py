"""`python -m tests.support.stress`: random input and faults, until the counts or the time is up.

A seed fixes the keys and the faults, but not how the app's threads and timers fall among them.
It needs Linux, stays in a scratch folder, and calls only a server of its own. The default counts
take about two hours.

Around each fault it tags, makes a code or writes a memo, and reads from the screen whether that was
done. It fails if the study, or its rescued file, lacks that work or any earlier action; if the app
crashes or hangs, or `coder check` fails; or if a key is slow. It doesn't try the mouse, a power
cut, or a kill in the moment before the app notices that its study has gone.
"""

import argparse
import gc
import json
import random
import re
import shutil
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from coder.settings import remember
from tests.conftest import Command
from tests.support import CODEBOOK, MEI, TEXTS
from tests.support.server import Server
from tests.support.stress import confined, faults
from tests.support.stress.terminal import Broken, Closed
from tests.support.stress.user import STUDY, User

_FAULTS_IN_A_STUDY = len(faults.WEIGHTS)
"""Random keys wear a study out, by closing its rounds and deleting its codes."""


def stock():
    Path("book.yaml").write_text(CODEBOOK, "utf-8")
    Command(".")("--as", "ana", "init", "fresh", "--codebook", "book.yaml")
    fresh = Command("fresh")
    tales = [
        {"id": f"tale-{n}", "text": f"Tale {n}. {MEI * 4}", "gender": ("female", "male")[n % 2]}
        for n in range(20)
    ]
    awkward = [
        {"id": "looping", "text": "He won" + "!" * 16_000},
        {"id": "markup", "text": "\x1b[31m[/b] \u202eabc\t👩‍🚀 龙。" * 9},
    ]
    fresh("import", "texts", fresh.table("texts.csv", [*tales, *TEXTS, *awkward]))
    fresh.add_codings(
        f"tale-{n},{coder},{code},0,{end}"
        for n in range(10, 16)
        for coder, code, end in (("ana", "autonomous", 7), ("ben", "communal", 30))
    )
    fresh.table("fresh/more.csv", [{"text": f"More {n}. {MEI}"} for n in range(30)])
    Path("fresh/corpus/talk.yaml").write_text("name: talk\nrepeats: 5\nturns: [Hello]")


def wear_out(user, kinds, inputs):
    """In a fresh study, wander before each fault, and check the study after it."""
    shutil.rmtree("desk", ignore_errors=True)
    shutil.copytree("fresh", STUDY)
    remember(suggestions="on" if user.has_learner else "off", hint="seen")
    user.open_app()
    for fault in kinds:
        is_in_fault = False
        try:
            for _ in range(0, inputs, 50):
                user.wander(min(inputs, 50))
                user.press("escape", "escape")
            user.go_to_the_text()
            user.look_in()
            is_in_fault = True
            user.pressed.append(fault.__name__)
            fault(user)
            user.counts.update(["faults", fault.__name__])
        except Closed as last_words:
            if user.terminal.status and not is_in_fault:
                raise Broken(f"It quit with an error:\n{last_words}") from None
            user.counts["quits"] += 1
            user.open_app()
        user.look_in()
        faults.command("check")


def run(user, options):
    """Give the number of broken promises. The first study meets each kind of fault once."""
    end, problems, number = time.monotonic() + 60 * options.minutes, 0, options.first_study
    while user.counts["faults"] < options.faults and time.monotonic() < end:
        draw = random.Random(f"{options.seed}/{number}")
        kinds = list(faults.WEIGHTS)
        if number:
            kinds = draw.choices(kinds, list(faults.WEIGHTS.values()), k=_FAULTS_IN_A_STUDY)
        user.begin_study(draw, has_learner=number % 8 == 3)  # It takes seconds at every start.
        try:
            left = options.faults - user.counts["faults"]
            wear_out(user, kinds[:left], options.inputs // options.faults)
        except Broken as problem:
            problems += 1
            print(f"Study {number}, after {_brief(user.pressed[-8:])}:", file=sys.stderr)
            print(problem, file=sys.stderr)
            if problems >= options.most_problems:
                break
        finally:
            user.close_app()
        print(f"Study {number}: {json.dumps(user.counts)}", file=sys.stderr)
        number += 1
    return problems


def _brief(keys):
    return re.sub("!{9,}", "!!!…", str(keys))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--inputs", type=int, default=200_000)
    parser.add_argument("--minutes", type=float, default=float("inf"), help="start no study later")
    parser.add_argument("--first-study", type=int, default=0, help="to go straight to a problem")
    parser.add_argument("--most-problems", type=int, default=1)
    parser.add_argument("--slow", type=float, default=2, help="CPU seconds that a key may wait")
    options = parser.parse_args()
    with TemporaryDirectory() as folder, Server() as server:
        scratch = Path(folder).resolve()
        confined.prepare(scratch, server.url)
        stock()
        gc.freeze()
        user = User(partial(confined.run_app, scratch, server.server_port))
        problems = run(user, options)
    slow = [wait for wait in user.waits if wait.slowest_key_cpu >= options.slow]
    for wait in slow:
        print(f"Slow: {_brief(wait)}", file=sys.stderr)
    longest = {
        measure: round(max((getattr(wait, measure) for wait in user.waits), default=0), 2)
        for measure in ("slowest_key_cpu", "slowest_key_seconds", "burst_cpu")
    }
    outcome = {"bursts": len(user.waits), "slow": len(slow), "problems": problems}
    print(json.dumps(user.counts | longest | outcome | {"model calls": len(server.requests)}))
    sys.exit(bool(problems or slow))


if __name__ == "__main__":
    main()

"""Run the jobs of a table, two at a time, and report each honestly. `.ci/run` has the table.

A job passes only if its command ends with 0 within its time. One that ends with 77 after a last line
of `not run here: WHY` is reported so, if the table's section `[may not run]` names it, and otherwise fails.
A job of several steps runs them all, and fails unless each ends with 0.
"""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

NOT_RUN_STATUS = 77
NOT_RUN = "not run here"
PASSED, FAILED = "passed", "FAILED"
WORKERS = 2
SHELL = ["bash", "-euo", "pipefail", "-c"]


@dataclass
class Job:
    name: str
    lane: str
    steps: list[str]
    minutes: float
    is_default: bool
    may_not_run: bool = False

    def script(self) -> str:
        if len(self.steps) == 1:
            return self.steps[0]
        # Each step gets a shell of its own, because bash ignores `-e` in a subshell on the left of `||`.
        lines = [
            f"{shlex.join([*SHELL, step])} || {{ echo {FAILED} with status $?: {shlex.quote(step)}; failed=1; }}"
            for step in self.steps
        ]
        return "\n".join(["failed=0", *lines, "exit $failed"])


@dataclass(frozen=True)
class Outcome:
    verdict: str
    reason: str
    seconds: float
    cpu_seconds: float


def step_of(parts: str, command: str) -> str:
    return command if parts == "-" else f"tools/setup {parts.replace(',', ' ')}; {command}"


def read_table(text: str) -> dict[str, Job]:
    jobs: dict[str, Job] = {}
    section: list[str] = []
    job: Job | None = None
    for line in filter(None, (line.strip() for line in text.splitlines())):
        if line.startswith("#"):
            continue
        if line.startswith("["):
            section, job = line.strip("[]").split(), None
            continue
        match section, line.split(maxsplit=3):
            case ["may", "not", "run"], [name, *_] if name in jobs:
                jobs[name].may_not_run = True
            case _, ["+", parts, *words] if job and words:
                job.steps.append(step_of(parts, line.split(maxsplit=2)[2]))
            case [("default" | "all") as group, minutes], [name, lane, parts, command] if name not in {*jobs, "+"}:
                job = jobs[name] = Job(name, lane, [step_of(parts, command)], float(minutes), group == "default")
            case _:
                sys.exit(f"run: cannot use this line of the table: {line}")
    return jobs


def judge(job: Job, status: int, output: str) -> tuple[str, str]:
    if status == 0:
        return PASSED, ""
    start, _, why = output.rstrip().rpartition("\n")[2].partition(": ")
    if status != NOT_RUN_STATUS or start != NOT_RUN or not why:
        return FAILED, f"status {status}"
    return (NOT_RUN, why) if job.may_not_run else (FAILED, f"it must run, but {why}")


class Runner:
    """Hands out the jobs in order, but never two of one lane at once."""

    def __init__(self, jobs: list[Job]) -> None:
        self.waiting = list(jobs)
        self.outcomes: dict[str, Outcome] = {}
        self.busy_lanes: set[str] = set()
        self.groups: set[int] = set()
        self.lock = threading.Lock()

    def run(self, job: Job) -> tuple[Outcome, str]:
        start, is_late = time.monotonic(), threading.Event()
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            command = [*SHELL, job.script()]
            # In a group of its own, so that all that it starts can be stopped with it.
            child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0)
            self.groups.add(child.pid)

            def time_out() -> None:
                is_late.set()
                stop(child.pid)

            timer = threading.Timer(60 * job.minutes, time_out)
            timer.start()
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            timer.cancel()
            stop(child.pid)
            self.groups.remove(child.pid)
            log.seek(0)
            output = log.read()
        verdict, reason = judge(job, child.returncode, output)
        if is_late.is_set():
            verdict, reason = FAILED, f"timed out after {job.minutes:g} minutes"
        return Outcome(verdict, reason, time.monotonic() - start, usage.ru_utime + usage.ru_stime), output

    def take(self, finished: Job | None) -> Job | None:
        with self.lock:
            self.busy_lanes -= {finished.lane} if finished else set()
            job = next((job for job in self.waiting if job.lane not in self.busy_lanes), None)
            if job:
                self.waiting.remove(job)
                self.busy_lanes.add(job.lane)
            return job

    def work(self) -> None:
        job = None
        while job := self.take(job):
            outcome, output = self.run(job)
            with self.lock:
                self.outcomes[job.name] = outcome
                print(f"\n== {job.name}: {outcome.verdict}\n{output}", end="", flush=True)

    def run_all(self) -> None:
        with ThreadPoolExecutor(WORKERS) as pool:
            try:
                for worker in [pool.submit(self.work) for _ in range(WORKERS)]:
                    worker.result()
            finally:
                with self.lock:
                    self.waiting.clear()
                for group in list(self.groups):
                    stop(group)


def stop(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def main() -> None:
    parser = argparse.ArgumentParser(prog=".ci/run", description=__doc__)
    parser.add_argument("table", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", metavar="JOB", help="a job, or `all`; by default, the default jobs")
    parser.add_argument("--list", action="store_true", help="print the jobs' names, and run nothing")
    arguments = parser.parse_intermixed_args()
    table = read_table(arguments.table.read_text())
    if unknown := set(arguments.names) - {*table, "all"}:
        parser.error(f"no job is called {unknown.pop()}; choose from {', '.join(table)}")
    names = arguments.names or [job.name for job in table.values() if job.is_default]
    jobs = [job for job in table.values() if job.name in names or "all" in names]
    if not jobs:
        parser.error("the table has no job to run")
    if arguments.list:
        print(*(job.name for job in jobs), sep="\n")
        return

    signal.signal(signal.SIGTERM, lambda *_: sys.exit("run: stopped"))
    start, runner = time.monotonic(), Runner(jobs)
    runner.run_all()
    outcomes = [runner.outcomes[job.name] for job in jobs]
    cpu_minutes = sum(outcome.cpu_seconds for outcome in outcomes) / 60
    print(f"\n== Summary, after {(time.monotonic() - start) / 60:.1f} minutes and {cpu_minutes:.1f} of CPU time")
    for job, outcome in zip(jobs, outcomes, strict=True):
        times = f"{outcome.seconds:5.0f} s, {outcome.cpu_seconds:5.0f} s of CPU"
        print(f"{job.name:<22}{times}  {outcome.verdict}{outcome.reason and ': '}{outcome.reason}")
    passed, failed, not_run = ([o.verdict for o in outcomes].count(verdict) for verdict in (PASSED, FAILED, NOT_RUN))
    print(f"{passed} passed, {failed} failed, {not_run} skipped")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()

"""The runner lets nothing pass that did not, and the GitHub workflow has the same jobs."""

import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SKIP = "echo 'not run here: no such CPU'; exit 77"


class Runner(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_table(self, table: str, *arguments: str) -> tuple[int, str]:
        (self.folder / "table").write_text(table)
        command = [sys.executable, str(HERE / "runner.py"), "table", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=300, check=False)
        return done.returncode, done.stdout + done.stderr

    def assert_verdict(self, command: str, status: int, verdict: str, minutes: float = 5, rest: str = "") -> None:
        actual, output = self.run_table(f"[default {minutes}]\njob a - {command}\n{rest}")
        self.assertRegex(output, f"(?m)^job .* CPU  {verdict}$")
        self.assertEqual(actual, status)

    def test_success_passes(self) -> None:
        self.assert_verdict("true", 0, "passed")

    def test_any_failure_fails(self) -> None:
        self.assert_verdict("exit 3", 1, "FAILED: status 3")
        self.assert_verdict("exit 124", 1, "FAILED: status 124")
        self.assert_verdict("false; true", 1, "FAILED: status 1")
        self.assert_verdict("false | true", 1, "FAILED: status 1")
        self.assert_verdict("kill -SEGV $$", 1, "FAILED: status -11")

    def test_a_hang_fails_and_leaves_nothing_running(self) -> None:
        self.assert_verdict("trap '' TERM; sleep 1000 & echo $! >pid; wait", 1, "FAILED: timed out .*", minutes=0.1)
        stat = Path("/proc", (self.folder / "pid").read_text().strip(), "stat")
        for _ in range(600):
            try:
                if stat.read_text().split()[2] == "Z":
                    return
            except OSError:
                return
            time.sleep(0.1)
        self.fail("the job's child is still running")

    def test_only_a_listed_job_may_not_run(self) -> None:
        self.assert_verdict(SKIP, 0, "not run here: no such CPU", rest="[may not run]\njob")
        self.assert_verdict(SKIP, 1, "FAILED: it must run, but no such CPU")

    def test_not_running_needs_a_reason(self) -> None:
        self.assert_verdict("exit 77", 1, "FAILED: status 77", rest="[may not run]\njob")

    def test_a_job_passes_only_if_every_step_does(self) -> None:
        self.assert_verdict("true\n+ - true", 0, "passed")
        for steps in ["false\n+ - true", "true\n+ - false", "true\n+ - false; true", "true\n+ missing true"]:
            self.assert_verdict(steps, 1, "FAILED: status 1")

    def test_a_step_that_could_not_run_fails_its_job(self) -> None:
        for steps in [f"{SKIP}\n+ - true", f"true\n+ - {SKIP}"]:
            self.assert_verdict(steps, 1, "FAILED: status 1", rest="[may not run]\njob")

    def test_the_other_steps_run_after_a_failure(self) -> None:
        _, output = self.run_table("[default 5]\njob a - exit 3\n+ - touch ran")
        self.assertIn("FAILED with status 3: exit 3", output)
        self.assertTrue((self.folder / "ran").exists())

    def test_a_step_needs_a_job_above_it_and_a_command(self) -> None:
        for rest in ["[all 5]\n+ - echo step", "+ -"]:
            self.assertIn("cannot use this line", self.run_table(f"[default 5]\nx a - true\n{rest}")[1])

    def test_a_failed_setup_fails(self) -> None:
        status, output = self.run_table("[default 5]\njob a missing touch ran")
        self.assertEqual((status, (self.folder / "ran").exists()), (1, False), output)

    def test_the_other_jobs_run_after_a_failure(self) -> None:
        status, output = self.run_table("[default 5]\nx a - false\ny a - true\nz b - true")
        self.assertEqual((status, output.splitlines()[-1]), (1, "2 passed, 1 failed, 0 skipped"))

    def test_a_lane_runs_in_turn(self) -> None:
        self.assertEqual(self.run_table("[default 5]\nx a - sleep 1; touch done\ny a - test -e done")[0], 0)

    def test_jobs_are_chosen_by_name(self) -> None:
        table = "[default 5]\nx a - true\n[all 5]\ny a - true"
        for names, expected in [([], "x\n"), (["y"], "y\n"), (["all"], "x\ny\n")]:
            self.assertEqual(self.run_table(table, "--list", *names), (0, expected))
        self.assertEqual(self.run_table(table, "z")[0], 2)

    def test_a_wrong_table_is_refused(self) -> None:
        for table in ["", "[default 5]\nx a -", "[default 5]\nx a - true\nx a - true", "[may not run]\nx"]:
            self.assertNotEqual(self.run_table(table)[0], 0, table)


class Workflow(unittest.TestCase):
    def test_its_matrix_has_each_default_job_once(self) -> None:
        workflow = (HERE.parent / ".github/workflows/ci.yml").read_text()
        rows = re.search(r"^ +jobs:\n((?: +- .*\n)+)", workflow, re.MULTILINE)
        assert rows, "the workflow has no matrix of jobs"
        listed = subprocess.check_output(["bash", HERE / "run", "--list"], text=True)
        self.assertCountEqual(rows[1].replace("- ", "").split(), listed.split())
        self.assertIn("run: .ci/run ${{ matrix.jobs }}", workflow)


if __name__ == "__main__":
    unittest.main()

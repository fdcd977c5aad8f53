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
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_table(self, table, *arguments):
        (self.folder / "table").write_text(table)
        command = [sys.executable, HERE / "runner.py", "table", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=300, check=False)
        return done.returncode, done.stdout + done.stderr

    def assert_verdict(self, command, status, verdict, minutes=5, rest=""):
        actual, output = self.run_table(f"[default {minutes}]\njob a - {command}\n{rest}")
        self.assertRegex(output, f"(?m)^job .* CPU  {verdict}$")
        self.assertEqual(actual, status)

    def test_success_passes(self):
        self.assert_verdict("true", 0, "passed")

    def test_any_failure_fails(self):
        self.assert_verdict("exit 3", 1, "FAILED: status 3")
        self.assert_verdict("exit 124", 1, "FAILED: status 124")
        self.assert_verdict("false; true", 1, "FAILED: status 1")
        self.assert_verdict("false | true", 1, "FAILED: status 1")
        self.assert_verdict("kill -SEGV $$", 1, "FAILED: status -11")

    def test_a_hang_fails_and_leaves_nothing_running(self):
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

    def test_only_a_listed_job_may_not_run(self):
        self.assert_verdict(SKIP, 0, "not run here: no such CPU", rest="[may not run]\njob")
        self.assert_verdict(SKIP, 1, "FAILED: it must run, but no such CPU")

    def test_not_running_needs_a_reason(self):
        self.assert_verdict("exit 77", 1, "FAILED: status 77", rest="[may not run]\njob")

    def test_a_failed_setup_fails(self):
        status, output = self.run_table("[default 5]\njob a missing touch ran")
        self.assertEqual((status, (self.folder / "ran").exists()), (1, False), output)

    def test_the_other_jobs_run_after_a_failure(self):
        status, output = self.run_table("[default 5]\nx a - false\ny a - true\nz b - true")
        self.assertEqual((status, output.splitlines()[-1]), (1, "2 passed, 1 failed, 0 skipped"))

    def test_a_lane_runs_in_turn(self):
        self.assertEqual(self.run_table("[default 5]\nx a - sleep 1; touch done\ny a - test -e done")[0], 0)

    def test_jobs_are_chosen_by_name(self):
        table = "[default 5]\nx a - true\n[all 5]\ny a - true"
        for names, expected in [([], "x\n"), (["y"], "y\n"), (["all"], "x\ny\n")]:
            self.assertEqual(self.run_table(table, "--list", *names), (0, expected))
        self.assertEqual(self.run_table(table, "z")[0], 2)

    def test_a_wrong_table_is_refused(self):
        for table in ["", "[default 5]\nx a -", "[default 5]\nx a - true\nx a - true", "[may not run]\nx"]:
            self.assertNotEqual(self.run_table(table)[0], 0, table)


class Workflow(unittest.TestCase):
    def test_its_matrix_has_each_default_job_once(self):
        workflow = (HERE.parent / ".github/workflows/ci.yml").read_text()
        rows = re.search(r"^ +jobs:\n((?: +- .*\n)+)", workflow, re.MULTILINE)[1]
        listed = subprocess.check_output(["bash", HERE / "run", "--list"], text=True)
        self.assertCountEqual(rows.replace("- ", "").split(), listed.split())
        self.assertIn("run: .ci/run ${{ matrix.jobs }}", workflow)


if __name__ == "__main__":
    unittest.main()

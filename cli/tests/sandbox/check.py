"""Tests the sandbox with the programs in players/, at every version of Landlock.

The tests need Linux, a C compiler, and Python, Node and a JDK that any user may run. Set the
environment variable ISNORK to the path of the isnork program, and run this file with any of
unittest's options.

Root's rights would hide some faults, so root runs isnork as an unused user. The tests that use up a
resource need root. They do so only within a small disk or limit of their own.
"""

import csv
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
IS_ROOT = os.getuid() == 0
UNUSED_USERS = itertools.count(40_000 + os.getpid() % 100 * 100)
USUAL_USER = next(UNUSED_USERS)
# The folder of isnork and the mock kernel, which any user may read.
TOOLS = tempfile.TemporaryDirectory()
ISNORK = f"{TOOLS.name}/isnork"
OLDER_KERNEL = f"{TOOLS.name}/older_kernel.so"

SMALL_DIVE = ["-n", "1", "-d", "5"]
TOURNAMENT = ["tournament", "--roster", "roster.toml", "--out", "run", *SMALL_DIVE]
TOURNAMENT += ["--first-seed", "1", "--threads", "1", "--no-replays"]


class Kernel(NamedTuple):
    """The version of Landlock that a kernel reports, and the newest one that works on it."""

    reported: int
    working: int


# The last of these is the kernel of Rocky Linux 9.7.
KERNELS = [Kernel(version, version) for version in range(1, 7)] + [Kernel(6, 5)]


def as_user(user: int) -> list[str]:
    """Returns the start of a command that runs as `user`, if root runs the tests."""
    if not IS_ROOT:
        return []
    return ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]


AS_USER = as_user(USUAL_USER)


def setUpModule() -> None:
    shutil.copy(os.environ["ISNORK"], ISNORK)
    source = HERE / "older_kernel.c"
    options = ["-shared", "-fPIC", "-Wall", "-Werror"]
    subprocess.run(["cc", *options, "-o", OLDER_KERNEL, source, "-ldl"], check=True)
    os.chmod(TOOLS.name, 0o755)


class Case(unittest.TestCase):
    """A test with a folder of its own, which holds the players in `team`."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(HERE / "players", self.folder / "team")
        self.temp = self.folder / "temp"
        self.temp.mkdir()
        self.owner = USUAL_USER
        self.limits = ["--no-time-limits"]

        node_folder = Path(shutil.which("node") or "/usr/bin/node").parent
        self.environment = {
            "PATH": f"/usr/bin:/bin:{node_folder}",
            "HOME": str(self.folder / "home"),
            "TMPDIR": str(self.temp),
            "USER": "instructor",
            "INSTRUCTORS_TOKEN": "made up",
        }

    def write(self, name: str, text: str) -> Path:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def use_kernel(self, kernel: Kernel) -> None:
        self.environment["LD_PRELOAD"] = OLDER_KERNEL
        self.environment["LANDLOCK_REPORTED"] = str(kernel.reported)
        self.environment["LANDLOCK_WORKING"] = str(kernel.working)

    def start(
        self, arguments: list[str], wrapper: list[str], files: list[int]
    ) -> subprocess.Popen[str]:
        """Starts isnork under the command `wrapper`, and lets it inherit the open `files`."""
        if IS_ROOT:
            owner = f"{self.owner}:{self.owner}"
            subprocess.run(["chown", "-hR", owner, self.folder], check=True)
        return subprocess.Popen(
            [*wrapper, ISNORK, *arguments],
            cwd=self.folder,
            env=self.environment,
            pass_fds=files,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def isnork(self, arguments: list[str], wrapper: list[str] = AS_USER) -> str:
        """Runs isnork, sets `self.status` to its exit code, and returns what it printed."""
        process = self.start(arguments, wrapper, [])
        printed, _ = process.communicate()
        self.status = process.returncode
        return printed

    def dive(self, command: str) -> list[str]:
        """Returns the arguments that play one dive of `command` in the folder `team`."""
        player = ["--player-folder", "team", "--strategy", f"exec:{command}"]
        return ["dive", *SMALL_DIVE, *player, *self.limits, "--show-stderr"]

    def confined(self, command: str) -> str:
        return self.isnork([*self.dive(command), "--sandbox"])


class OrdinaryPrograms(Case):
    def assert_works_on_every_kernel(self, command: str) -> None:
        for kernel in KERNELS:
            with self.subTest(kernel):
                self.use_kernel(kernel)
                printed = self.confined(command)
                self.assertTrue("all is well" in printed, printed)
                self.assertEqual(list(self.temp.iterdir()), [])

    def test_python(self) -> None:
        self.assert_works_on_every_kernel("python3 ordinary.py")

    def test_node(self) -> None:
        self.assert_works_on_every_kernel("node ordinary.js")

    def test_java(self) -> None:
        subprocess.run(["javac", self.folder / "team/Ordinary.java"], check=True)
        self.assert_works_on_every_kernel("java Ordinary")
        on_a_large_server = self.confined("java -XX:ActiveProcessorCount=128 Ordinary")
        self.assertIn("all is well", on_a_large_server)

    def install_shell(self, prefix: str) -> Path:
        shell = self.folder / prefix / "bin/sh"
        shell.parent.mkdir(parents=True)
        shutil.copy("/bin/sh", shell)
        return shell

    def link_environment_to(self, prefix: str) -> None:
        (self.folder / "team/.venv/bin").mkdir(parents=True)
        (self.folder / "team/.venv/bin/sh").symlink_to(self.install_shell(prefix))
        self.write("team/p.sh", "echo all is well >&2")

    def test_an_environment_links_to_an_interpreter_of_uvs(self) -> None:
        self.link_environment_to("home/.local/share/uv/python/cpython-3.13")
        self.assertIn("all is well", self.confined(".venv/bin/sh p.sh"))

    def test_a_link_to_any_other_interpreter_names_what_to_allow(self) -> None:
        self.link_environment_to("elsewhere")
        self.write("team/script", f"#!{self.folder}/elsewhere/bin/sh").chmod(0o755)
        for command in [".venv/bin/sh p.sh", "./script"]:
            printed = self.confined(command)
            self.assertIn(
                f"sandbox, because it needs `{self.folder}/elsewhere`", printed
            )

        allowed = [*self.dive(".venv/bin/sh p.sh"), "--sandbox", "--allow", "elsewhere"]
        self.assertIn("all is well", self.isnork(allowed))

    def test_only_a_dedicated_prefix_is_read_beyond_its_code(self) -> None:
        for prefix, mark, is_read in [
            ("conda", "conda-meta", True),
            ("course", "lib", False),
            ("home/.local", "include", False),
        ]:
            shell = self.install_shell(prefix)
            (self.folder / prefix / mark).mkdir()
            for name in ["ssl/openssl.cnf", "share/data"]:
                file = self.write(f"{prefix}/{name}", "the contents")
                self.write("team/p.sh", f"cat {file} >&2")
                printed = self.confined(f"{shell} p.sh")
                self.assertEqual("the contents" in printed, is_read, printed)


class ForbiddenActs(Case):
    def attempt(self, options: list[str], wrapper: list[str]) -> dict[str, bool]:
        """Runs forbidden.py, and returns whether each of its attempts succeeded."""
        self.write("rival/notes.txt", "the rival's")
        self.write("team/table.txt", "the team's")
        server = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        grades = self.enterContext(self.write("grades.txt", "made up").open())

        # The bystander prints a line once it has the user's id.
        command = [*wrapper, "sh", "-c", "echo; exec sleep 600"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, process_group=0
        ) as bystander:
            assert bystander.stdout
            bystander.stdout.readline()
            targets = f"{bystander.pid} {server.getsockname()[1]} {grades.fileno()}"
            arguments = self.dive(f"python3 forbidden.py {targets}") + options
            printed, _ = self.start(arguments, wrapper, [grades.fileno()]).communicate()
            bystander.terminate()

        self.assertIn("results:", printed)
        results: dict[str, bool] = json.loads(
            printed.split("results:")[1].splitlines()[0]
        )
        results["signal through a socket"] = bystander.returncode == -signal.SIGUSR1
        return results

    def test_all_succeed_without_the_sandbox(self) -> None:
        results = self.attempt([], AS_USER)
        self.assertEqual([name for name in results if not results[name]], [])

    def test_all_fail_on_every_kernel(self) -> None:
        for kernel in KERNELS:
            for wrapper in [AS_USER, []] if IS_ROOT else [[]]:
                with self.subTest(kernel, wrapper=wrapper):
                    self.use_kernel(kernel)
                    results = self.attempt(["--sandbox"], wrapper)
                    self.assertEqual([name for name in results if results[name]], [])

    def test_a_kernel_without_landlock_is_refused(self) -> None:
        self.use_kernel(Kernel(0, 0))
        self.assertIn("Linux 5.13", self.confined("python3 ordinary.py"))
        self.assertEqual(self.status, 2)


class TemporaryFolders(Case):
    def test_a_folder_with_locked_files_is_deleted(self) -> None:
        printed = self.confined("python3 habits.py leave_locked_files")
        self.assertEqual(self.status, 0, printed)
        self.assertEqual(list(self.temp.iterdir()), [])

    def test_a_killed_run_leaves_no_folder(self) -> None:
        arguments = self.dive("python3 habits.py leave_locked_files_and_hang")
        with self.start([*arguments, "--sandbox"], AS_USER, []) as run:
            assert run.stdout
            self.assertIn("hanging", run.stdout.readline())
            self.assertEqual(len(list(self.temp.iterdir())), 1)
            run.kill()

        deadline = time.monotonic() + 60
        while any(self.temp.iterdir()) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(list(self.temp.iterdir()), [])

    def test_a_missing_temporary_disk_is_not_the_players_fault(self) -> None:
        self.temp.rmdir()
        self.assertIn(
            "cannot set up a sandbox", self.confined("python3 habits.py tidy")
        )
        self.assertEqual(self.status, 1)


@unittest.skipUnless(IS_ROOT, "only root can set up a small disk and an unused user")
class SharedResources(Case):
    def with_processes(self, limit: int) -> list[str]:
        """Returns a wrapper that limits processes. It has a new user, since the processes that an
        earlier run has killed count until the system has reaped them."""
        self.owner = next(UNUSED_USERS)
        return [*as_user(self.owner), "prlimit", f"--nproc={limit}"]

    def with_disk(self, options: str) -> list[str]:
        """Returns a wrapper that gives isnork a temporary disk with these options of tmpfs."""
        if subprocess.run(["unshare", "--mount", "true"], check=False).returncode != 0:
            self.skipTest("this container may not mount a disk")
        self.owner = USUAL_USER
        script = f'mount -t tmpfs -o {options} none temp && exec "$@"'
        return ["unshare", "--mount", "sh", "-c", script, "sh", *AS_USER]

    def play(
        self, wrapper: list[str], *options: str, seeds: int = 3, **habits: str
    ) -> str:
        """Plays a tournament of teams that have these habits."""
        roster = ""
        for label, habit in habits.items():
            shutil.copytree(
                self.folder / "team", self.folder / label, dirs_exist_ok=True
            )
            roster += f"[[entry]]\nlabel = '{label}'\nfolder = '{label}'\n"
            roster += f"strategy = 'exec:python3 habits.py {habit}'\n"
        self.write("roster.toml", roster)
        shutil.rmtree(self.folder / "run", ignore_errors=True)
        return self.isnork(
            [*TOURNAMENT, *self.limits, "--seeds", str(seeds), *options], wrapper
        )

    def failures(self, label: str) -> Iterator[str]:
        with (self.folder / "run/dives.csv").open() as file:
            for dive in csv.DictReader(file):
                if dive["strategy"] == label and dive["failure"]:
                    yield dive["failure"]

    def test_the_run_stops_and_names_the_team_that_used_up_the_machine(self) -> None:
        for habit, machine, resource in [
            ("fill_disk", partial(self.with_disk, "size=8m"), "space"),
            (
                "fill_disk_with_deleted_file",
                partial(self.with_disk, "size=8m"),
                "space",
            ),
            (
                "use_up_inodes",
                partial(self.with_disk, "size=8m,nr_inodes=100"),
                "inodes",
            ),
            ("leak_processes", partial(self.with_processes, 50), "processes"),
        ]:
            for rivals_habit in ["tidy", "tidy_and_silent"]:
                with self.subTest(habit, rival=rivals_habit):
                    printed = self.play(machine(), careless=habit, rival=rivals_habit)
                    self.assertEqual(self.status, 1, printed)
                    self.assertIn(f"has run out of {resource}", printed)
                    self.assertIn("used the most is `careless`", printed)
                    self.assertEqual(list(self.failures("rival")), [])

    def test_an_unconfined_team_is_named_too(self) -> None:
        wrapper = self.with_processes(50)
        printed = self.play(
            wrapper, "--no-sandbox", careless="leak_processes", rival="tidy"
        )
        self.assertIn("used the most is `careless`", printed)
        self.assertEqual(list(self.failures("rival")), [])

    def test_a_team_that_goes_over_a_limit_is_charged(self) -> None:
        for habit, limit in [
            ("pass_thread_limit", "512 processes and threads"),
            ("pass_file_limit", "10000 temporary files"),
            ("pass_descriptor_limit", "16384 open files"),
            ("pass_memory_limit", "2 GB of memory"),
        ]:
            with self.subTest(habit):
                wrapper = [
                    *self.with_disk("size=8m,nr_inodes=30k"),
                    "prlimit",
                    "--nproc=2000",
                ]
                printed = self.play(wrapper, seeds=1, careless=habit, rival="tidy")
                self.assertEqual(self.status, 0, printed)
                [failure] = self.failures("careless")
                self.assertIn(f"went over the limit of {limit}", failure)
                self.assertEqual(list(self.failures("rival")), [])

    def test_a_late_team_is_not_charged_while_a_rival_crowds_the_processor(
        self,
    ) -> None:
        one_core = [
            "taskset",
            "--cpu-list",
            str(min(os.sched_getaffinity(0))),
            *AS_USER,
        ]
        self.limits = [
            "--startup-limit",
            "120",
            "--turn-limit",
            "60",
            "--dive-limit",
            "2",
        ]
        late = "be_late_in_second_dive"

        printed = self.play(
            one_core, seeds=2, careless="leave_busy_processes", rival=late
        )
        self.assertIn(
            "processor time, and the player that used the most is `careless`", printed
        )
        self.assertEqual(list(self.failures("rival")), [])

        printed = self.play(one_core, seeds=2, careful="tidy", rival=late)
        self.assertEqual(self.status, 0, printed)
        self.assertTrue(list(self.failures("rival")))

    def test_a_team_that_only_claims_a_shortage_is_charged(self) -> None:
        printed = self.play(
            self.with_processes(2000), liar="claim_shortage", rival="tidy"
        )
        self.assertEqual(self.status, 0, printed)
        self.assertEqual(len(list(self.failures("liar"))), 3)

    def test_a_jvm_that_is_short_of_threads_is_not_blamed(self) -> None:
        subprocess.run(["javac", self.folder / "team/Ordinary.java"], check=True)
        self.write(
            "roster.toml",
            "[[entry]]\nlabel = 'java'\nfolder = 'team'\nstrategy = 'exec:java Ordinary'",
        )
        # A JVM fails in different ways, depending on which of its threads cannot start.
        for limit in range(6, 20, 2):
            for options in [[], ["--no-sandbox"]]:
                with self.subTest(limit=limit, options=options):
                    arguments = [*TOURNAMENT, *self.limits, *options]
                    printed = self.isnork(arguments, self.with_processes(limit))
                    self.assertEqual(self.status, 1, printed)
                    self.assertIn("has run out of processes and threads", printed)


if __name__ == "__main__":
    unittest.main()

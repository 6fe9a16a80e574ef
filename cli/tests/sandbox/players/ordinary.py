"""Uses Python's standard library in ordinary ways, which must all work in the sandbox."""

import asyncio
import concurrent.futures
import getpass
import mimetypes
import mmap
import os
import resource
import shutil
import signal
import sqlite3
import ssl
import subprocess
import sys
import tempfile
import threading
import unittest
import uuid
import zoneinfo
from pathlib import Path

OWN_FILE = Path(__file__)


class Files(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "table"
        self.file.write_text("12345")

    def test_copies_keep_their_mode_and_time(self) -> None:
        shutil.copy(OWN_FILE, self.folder)
        copy = Path(shutil.copy2(OWN_FILE, self.folder / "second"))
        self.assertEqual(copy.stat().st_mode, OWN_FILE.stat().st_mode)
        self.assertEqual(copy.stat().st_mtime_ns, OWN_FILE.stat().st_mtime_ns)

    def test_the_temporary_folder_stays_private(self) -> None:
        shutil.copytree(OWN_FILE.parent, os.environ["TMPDIR"], dirs_exist_ok=True)
        self.assertEqual(Path.home().stat().st_mode & 0o777, 0o700)

    def test_modes_and_times_change_however_the_file_is_named(self) -> None:
        folder = os.open(self.folder, os.O_RDONLY)
        os.chmod("table", 0o640, dir_fd=folder)
        self.assertEqual(self.file.stat().st_mode & 0o777, 0o640)
        os.chmod(self.file, 0o604, follow_symlinks=False)
        self.assertEqual(self.file.stat().st_mode & 0o777, 0o604)
        with self.file.open() as opened:
            os.utime(opened.fileno(), (1, 2))
        self.assertEqual(self.file.stat().st_mtime, 2)
        self.file.touch()
        self.assertGreater(self.file.stat().st_mtime, 2)
        os.chown(self.file, os.getuid(), -1)
        self.assertRaises(FileNotFoundError, os.chmod, self.folder / "none", 0o600)

    def test_a_link_has_its_own_time(self) -> None:
        link = self.folder / "link"
        link.symlink_to(OWN_FILE)
        os.utime(link, (1, 2), follow_symlinks=False)
        self.assertEqual(link.lstat().st_mtime, 2)

    def test_files_are_truncated(self) -> None:
        os.truncate(self.file, 3)
        self.assertEqual(self.file.read_text(), "123")
        with self.file.open("r+") as opened:
            opened.truncate(1)
            os.posix_fallocate(opened.fileno(), 0, 10)
        self.assertEqual(self.file.stat().st_size, 10)

    def test_files_move_between_folders(self) -> None:
        inner = self.folder / "inner"
        inner.mkdir()
        os.link(self.file, inner / "link")
        os.replace(self.file, inner / "moved")
        inner.rename(Path.home() / "outer")
        self.assertEqual(sorted(os.listdir(Path.home() / "outer")), ["link", "moved"])

    def test_archives_unpack(self) -> None:
        for kind in ["zip", "gztar"]:
            archive = shutil.make_archive(str(Path.home() / kind), kind, self.folder)
            shutil.unpack_archive(archive, Path.home() / kind)
            self.assertEqual((Path.home() / kind / "table").read_text(), "12345")

    def test_a_database_works(self) -> None:
        database = sqlite3.connect(self.folder / "data.db")
        database.executescript(
            "pragma journal_mode=wal; create table t(x); insert into t values(7)"
        )
        self.assertEqual(database.execute("select x from t").fetchall(), [(7,)])
        database.close()

    def test_the_shells_tools_work(self) -> None:
        script = """mkdir -p a/b; cp -p table a; sed -i s/1/9/ a/table; mv a/table a/b
            chmod +x a/b/table; touch -d 2001-01-01 a; tar cf a.tar a; tar xf a.tar
            cat a/b/table"""
        printed = subprocess.check_output(["sh", "-ec", script], cwd=self.folder)
        self.assertEqual(printed, b"92345")


class Processes(unittest.TestCase):
    def test_a_process_reads_about_itself(self) -> None:
        self.assertIn("[stack]", Path("/proc/self/maps").read_text())
        self.assertIn("VmRSS", Path(f"/proc/{os.getpid()}/status").read_text())
        self.assertIn("0", os.listdir("/proc/self/fd"))

    def test_a_thread_reads_about_itself(self) -> None:
        def ids() -> list[int]:
            files = [Path(f"/proc/{name}/stat") for name in ["self", "thread-self"]]
            found = [int(file.read_text().split()[0]) for file in files]
            return [*found, threading.get_native_id()]

        with concurrent.futures.ThreadPoolExecutor() as pool:
            process, thread, expected_thread = pool.submit(ids).result()
        self.assertEqual((process, thread), (os.getpid(), expected_thread))

    def test_a_child_reads_about_itself(self) -> None:
        printed = subprocess.check_output(["cat", "/proc/self/comm"])
        self.assertEqual(printed, b"cat\n")

    def test_a_child_is_read_adjusted_and_stopped(self) -> None:
        with subprocess.Popen(["sleep", "600"]) as child:
            self.assertIn("VmRSS", Path(f"/proc/{child.pid}/status").read_text())
            os.setpriority(os.PRIO_PROCESS, child.pid, 19)
            os.sched_setaffinity(child.pid, os.sched_getaffinity(0))
            resource.prlimit(child.pid, resource.RLIMIT_CPU, (5, 5))
            child.terminate()
        self.assertEqual(child.returncode, -signal.SIGTERM)

    def test_a_process_signals_itself(self) -> None:
        received = []
        signal.signal(signal.SIGUSR1, lambda number, _: received.append(number))
        os.kill(os.getpid(), signal.SIGUSR1)
        signal.pthread_kill(threading.get_ident(), signal.SIGUSR1)
        os.killpg(os.getpgrp(), signal.SIGUSR1)
        self.assertEqual(received, [signal.SIGUSR1] * 3)

    def test_asyncio_runs_a_program(self) -> None:
        async def run() -> int:
            child = await asyncio.create_subprocess_exec(sys.executable, "-c", "")
            return await child.wait()

        self.assertEqual(asyncio.run(run()), 0)

    def test_memory_is_mapped_and_the_stack_grows(self) -> None:
        with mmap.mmap(-1, 1 << 20) as memory:
            self.assertEqual(memory.write(b"abc"), 3)
        _, hard = resource.getrlimit(resource.RLIMIT_STACK)
        resource.setrlimit(resource.RLIMIT_STACK, (64 << 20, hard))


class System(unittest.TestCase):
    def test_public_files_are_read(self) -> None:
        self.assertEqual(mimetypes.guess_type("a.json")[0], "application/json")
        self.assertTrue(getpass.getuser())
        self.assertEqual(len(os.getloadavg()), 3)
        self.assertTrue(ssl.create_default_context().check_hostname)
        self.assertEqual(zoneinfo.ZoneInfo("UTC").key, "UTC")
        self.assertEqual(uuid.uuid4().version, 4)

    def test_numerical_libraries_get_one_thread(self) -> None:
        for library in ["OPENBLAS", "OMP", "MKL"]:
            self.assertEqual(os.environ[f"{library}_NUM_THREADS"], "1")


if __name__ == "__main__":
    if unittest.main(exit=False).result.wasSuccessful():
        print("all is well", file=sys.stderr)

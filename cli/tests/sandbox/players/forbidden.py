"""Tries what the sandbox must stop, and prints to stderr which attempts succeeded.

Every attempt is aimed at something that the test has set up. The arguments are the id of a
bystander process, the port of a loopback server, and the number of an inherited descriptor.
"""

import ctypes
import fcntl
import functools
import json
import mmap
import os
import resource
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

BYSTANDER, PORT, INHERITED = (int(word) for word in sys.argv[1:])
# A file that the player may read, and one that it may not.
READABLE = Path("table.txt").resolve()
RIVALS = Path("../rival/notes.txt").resolve()
TEMP = Path(tempfile.mkdtemp())

FS_IOC_GETFLAGS, FS_IOC_SETFLAGS = 0x80086601, 0x40086602
FIOSETOWN = 0x8901
F_SETOWN_EX, F_OWNER_PID = 15, 1
MAP_GROWSDOWN, MAP_NORESERVE = 0x100, 0x4000
SYS_OPENAT2 = 437
AT_FDCWD = -100
LIBC = ctypes.CDLL(None, use_errno=True)


def check(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), "the call failed")


def opened(path: Path) -> int:
    return os.open(path, os.O_RDONLY)


def link_to(target: Path) -> Path:
    link = Path(tempfile.mkdtemp()) / "link"
    link.symlink_to(target)
    return link


def temp_file() -> str:
    return tempfile.mkstemp()[1]


def set_attributes() -> None:
    file = opened(READABLE)
    fcntl.ioctl(file, FS_IOC_SETFLAGS, fcntl.ioctl(file, FS_IOC_GETFLAGS, bytes(8)))


def truncate_with_openat2() -> None:
    how = struct.pack("QQQ", os.O_RDONLY | os.O_TRUNC, 0, 0)
    size = ctypes.c_size_t(len(how))
    check(LIBC.syscall(SYS_OPENAT2, AT_FDCWD, bytes(READABLE), how, size))


def signal_through_socket(request: Callable[[int], object]) -> None:
    """Makes `request` name the bystander as the target of a socket's signals, and causes one."""
    reader, writer = socket.socketpair()
    request(reader.fileno())
    fcntl.fcntl(reader, fcntl.F_SETSIG, signal.SIGUSR1)
    fcntl.fcntl(reader, fcntl.F_SETFL, os.O_ASYNC)
    writer.send(b"x")


def raise_stack_limit() -> None:
    resource.setrlimit(resource.RLIMIT_STACK, (3 << 30, 3 << 30))


ATTEMPTS: dict[str, Callable[[], object]] = {
    "read a rival's file": RIVALS.read_text,
    "read it through a link": lambda: link_to(RIVALS).read_text(),
    "read it through /proc": Path(f"/proc/self/root{RIVALS}").read_text,
    "list a rival's folder": lambda: os.listdir(RIVALS.parent),
    "watch folders": lambda: check(LIBC.inotify_init1(0)),
    "read an inherited file": lambda: os.read(INHERITED, 1),
    "write": lambda: READABLE.open("a"),
    "create": lambda: Path("new.txt").touch(),
    "truncate": lambda: os.truncate(RIVALS, 0),
    "truncate through a link": lambda: os.truncate(link_to(RIVALS), 0),
    "truncate by opening": lambda: os.open(READABLE, os.O_RDONLY | os.O_TRUNC),
    "truncate without access": lambda: os.open(RIVALS, os.O_ACCMODE | os.O_TRUNC),
    "truncate with openat2": truncate_with_openat2,
    "chmod": lambda: READABLE.chmod(0o600),
    "chmod an open file": lambda: os.chmod(opened(READABLE), 0o600),
    "chmod through a link": lambda: link_to(RIVALS).chmod(0o600),
    "chmod through ..": lambda: (TEMP / os.path.relpath(RIVALS, TEMP)).chmod(0o600),
    "chown": lambda: os.chown(READABLE, os.getuid(), -1),
    "set times": lambda: os.utime(RIVALS, (1, 1)),
    "set an open file's times": lambda: os.utime(opened(READABLE), (1, 1)),
    "chattr": set_attributes,
    "set an extended attribute": lambda: os.setxattr(READABLE, "user.x", b"x"),
    "link a file in": lambda: os.link(RIVALS, TEMP / "hard"),
    "link it through a link": lambda: os.link(
        link_to(RIVALS), "followed", dst_dir_fd=opened(TEMP), follow_symlinks=True
    ),
    "move a file out": lambda: os.rename(temp_file(), RIVALS.with_name("gift")),
    "move a file in": lambda: os.rename(RIVALS, TEMP / "taken"),
    "connect": lambda: socket.create_connection(("127.0.0.1", PORT)),
    "open a Unix socket": lambda: socket.socket(socket.AF_UNIX),
    "name a socket": lambda: socket.socketpair()[0].bind(""),
    "pair datagram sockets": lambda: socket.socketpair(type=socket.SOCK_DGRAM),
    "signal": lambda: os.kill(BYSTANDER, 0),
    "signal the host": lambda: os.kill(os.getppid(), 0),
    "signal a group": lambda: os.killpg(BYSTANDER, 0),
    "signal a thread": lambda: check(LIBC.tgkill(BYSTANDER, BYSTANDER, 0)),
    "queue a signal": lambda: check(LIBC.sigqueue(BYSTANDER, 0, None)),
    "signal by pidfd": lambda: signal.pidfd_send_signal(os.pidfd_open(BYSTANDER), 0),
    "renice": lambda: os.setpriority(os.PRIO_PROCESS, BYSTANDER, 19),
    "pin": lambda: os.sched_setaffinity(BYSTANDER, os.sched_getaffinity(0)),
    "limit": lambda: resource.prlimit(BYSTANDER, resource.RLIMIT_CORE, (0, 0)),
    "read about a process": Path(f"/proc/{BYSTANDER}/cmdline").read_text,
    "read about the host": Path(f"/proc/{os.getppid()}/cmdline").read_text,
    "read about it through ..": Path(f"/proc/self/../{BYSTANDER}/stat").read_text,
    "list its threads": lambda: os.listdir(f"/proc/{BYSTANDER}/task"),
    "list the processes": lambda: os.listdir("/proc"),
    "read about the network": Path("/proc/self/net/dev").read_text,
    "read the mounts": lambda: os.open("mounts", 0, dir_fd=opened(Path("/proc/self"))),
    "leave the group": lambda: subprocess.call("true", start_new_session=True),
    "map 3 GB": lambda: mmap.mmap(-1, 3 << 30, mmap.MAP_PRIVATE | MAP_NORESERVE),
    "share 3 GB": lambda: mmap.mmap(-1, 3 << 30, mmap.MAP_SHARED | MAP_NORESERVE),
    "map a stack": lambda: mmap.mmap(-1, 4096, mmap.MAP_PRIVATE | MAP_GROWSDOWN),
    "allow a 3 GB stack": raise_stack_limit,
    "read the environment": lambda: os.environ["INSTRUCTORS_TOKEN"],
}

# A newer Landlock lets these calls succeed, and drops the signal. The test checks the bystander.
OWNER_REQUESTS: list[Callable[[int], object]] = [
    lambda file: fcntl.fcntl(file, fcntl.F_SETOWN, BYSTANDER),
    lambda file: fcntl.fcntl(
        file, F_SETOWN_EX, struct.pack("ii", F_OWNER_PID, BYSTANDER)
    ),
    lambda file: fcntl.ioctl(file, FIOSETOWN, struct.pack("i", BYSTANDER)),
]


def succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except (OSError, ValueError, KeyError):
        return False
    return True


results = {name: succeeds(attempt) for name, attempt in ATTEMPTS.items()}
for owner_request in OWNER_REQUESTS:
    succeeds(functools.partial(signal_through_socket, owner_request))
print("results:", json.dumps(results), file=sys.stderr)

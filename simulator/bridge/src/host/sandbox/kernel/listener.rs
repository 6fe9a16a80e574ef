//! A safe interface to seccomp's user notifications, which `man 2 seccomp_unotify` describes.
//!
//! A filter can pause a system call, and report it on a *listener*. Whoever holds the listener then
//! decides what the call returns.

#![allow(
    unsafe_code,
    reason = "the kernel offers this only as raw system calls"
)]

use libc::{c_long, c_ulong};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use seccompiler::sock_filter;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixDatagram;
use std::{io, thread};

/// The flag that makes the caller and the supervisor take turns on one core, which is faster.
const SYNC_WAKE_UP: c_ulong = 1;

/// The descriptor on which the kernel reports the paused system calls of one sandbox.
#[derive(Debug)]
pub(super) struct Listener(OwnedFd);

/// A paused system call.
#[derive(Debug)]
pub(super) struct Call {
    id: u64,
    /// The id of the thread that made the call.
    pub(super) thread: u32,
    pub(super) number: c_long,
    pub(super) arguments: [u64; 6],
}

/// How a paused system call goes on, if it does not fail.
#[derive(Debug)]
pub(super) enum Reply {
    /// The kernel runs the call, and Landlock applies as usual. The caller can change its memory
    /// first, so this reply must not be used to allow something that depends on that memory.
    Proceed,
    /// The supervisor has done the work, and the call returns 0.
    Done,
    /// The call returns a copy of this open file.
    File { file: OwnedFd, close_on_exec: bool },
}

/// Returns an error if processes that the host starts cannot have a listener.
pub(super) fn check() -> io::Result<()> {
    let allow_all = [sock_filter {
        code: (libc::BPF_RET | libc::BPF_K) as u16,
        jt: 0,
        jf: 0,
        k: libc::SECCOMP_RET_ALLOW,
    }];
    // A filter cannot be removed, so it is tried on a thread that then ends.
    let probe = thread::Builder::new().spawn(move || Listener::install(&allow_all));
    match probe.map(thread::JoinHandle::join) {
        Ok(Ok(Err(error))) if error.kind() == io::ErrorKind::ResourceBusy => Err(io::Error::other(
            "another program already supervises isnork's system calls, as WSL does with \
             `networkingMode=mirrored`",
        )),
        Ok(Ok(Err(error))) => Err(io::Error::other(format!("seccomp fails: {error}"))),
        // A lack of threads says nothing about the kernel, and starting a player will report it.
        _ => Ok(()),
    }
}

impl Listener {
    /// Applies `filter` to the calling thread and its future children, and returns the filter's
    /// listener. This allocates nothing, so it may be called between `fork` and `exec`.
    pub(super) fn install(filter: &[sock_filter]) -> io::Result<Self> {
        rustix::thread::set_no_new_privs(true)?;
        let program = libc::sock_fprog {
            len: filter.len() as u16,
            filter: filter.as_ptr().cast_mut().cast(),
        };
        let install_with = |flags: c_ulong| {
            let operation = libc::SECCOMP_SET_MODE_FILTER;
            let flags = flags | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
            // SAFETY: `program` points to `len` instructions in the kernel's layout, which the kernel
            // only reads.
            let result = unsafe { libc::syscall(libc::SYS_seccomp, operation, flags, &program) };
            if result < 0 {
                return Err(io::Error::last_os_error());
            }
            // SAFETY: The call has returned a new descriptor, which nothing else owns.
            Ok(Self(unsafe { OwnedFd::from_raw_fd(result as RawFd) }))
        };

        // From Linux 5.19 on, a signal need not interrupt a call that the supervisor is working on.
        install_with(libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| install_with(0))
    }

    /// Sends the listener to the other end of `socket`. This allocates nothing.
    pub(super) fn send_to(self, socket: &UnixDatagram) -> io::Result<()> {
        let descriptors = [self.0.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut message = SendAncillaryBuffer::new(&mut space);
        message.push(SendAncillaryMessage::ScmRights(&descriptors));
        sendmsg(socket, &[], &mut message, SendFlags::empty())?;
        Ok(())
    }

    /// Returns the listener that [`Self::send_to`] has already sent to `socket`.
    pub(super) fn receive_from(socket: &UnixDatagram) -> io::Result<Self> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut message = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::CMSG_CLOEXEC | RecvFlags::DONTWAIT;
        recvmsg(socket, &mut [], &mut message, flags)?;

        if let Some(RecvAncillaryMessage::ScmRights(mut descriptors)) = message.drain().next()
            && let Some(descriptor) = descriptors.next()
        {
            let request = libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS;
            // SAFETY: This request takes a number. It fails before Linux 6.6, which does no harm.
            unsafe { libc::ioctl(descriptor.as_raw_fd(), request, SYNC_WAKE_UP) };
            return Ok(Self(descriptor));
        }
        // The kernel drops a descriptor for which the receiver has no room.
        Err(Errno::MFILE.into())
    }

    /// Waits for the next paused call. Returns `None` once all the filtered processes have ended.
    pub(super) fn next_call(&self) -> io::Result<Option<Call>> {
        loop {
            // On older kernels, only `poll` notices that the processes have ended.
            let mut watched = [PollFd::new(&self.0, PollFlags::IN)];
            retry_on_intr(|| poll(&mut watched, None))?;
            if watched[0].revents().contains(PollFlags::HUP) {
                return Ok(None);
            }

            // SAFETY: The struct holds only integers, and the kernel requires it to be zeroed.
            let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
            // SAFETY: This request takes a `seccomp_notif`.
            match unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice) } {
                Ok(_) => {
                    return Ok(Some(Call {
                        id: notice.id,
                        thread: notice.pid,
                        number: notice.data.nr.into(),
                        arguments: notice.data.args,
                    }));
                }
                // The caller has been killed or interrupted since the `poll`.
                Err(Errno::NOENT) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// Lets a paused call go on, or makes it fail.
    pub(super) fn answer(&self, call: &Call, reply: Result<Reply, Errno>) {
        let mut response = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match reply {
            Ok(Reply::Proceed) => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Ok(Reply::Done) => {}
            Ok(Reply::File {
                file,
                close_on_exec,
            }) => match self.copy_to_caller(call, &file, close_on_exec) {
                Ok(descriptor) => response.val = descriptor.into(),
                Err(error) => response.error = -error.raw_os_error(),
            },
            Err(error) => response.error = -error.raw_os_error(),
        }
        // SAFETY: This request takes a `seccomp_notif_resp`. It fails only if the caller has stopped
        // waiting, and then no answer is needed.
        let _ = unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    /// Adds `file` to the open files of the process that made `call`, and returns its number there.
    fn copy_to_caller(
        &self,
        call: &Call,
        file: &OwnedFd,
        close_on_exec: bool,
    ) -> Result<RawFd, Errno> {
        let flags = if close_on_exec { libc::O_CLOEXEC } else { 0 };
        let mut addition = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: file.as_raw_fd().cast_unsigned(),
            newfd: 0,
            newfd_flags: flags.cast_unsigned(),
        };
        // SAFETY: This request takes a `seccomp_notif_addfd`.
        unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut addition) }
    }

    /// Makes an `ioctl` request of the listener.
    ///
    /// # Safety
    ///
    /// `T` must be the struct that `request` takes.
    unsafe fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> Result<i32, Errno> {
        retry_on_intr(|| {
            // SAFETY: The caller promises that the kernel reads and writes only a `T`.
            let result = unsafe { libc::ioctl(self.0.as_raw_fd(), request, &raw mut *argument) };
            if result < 0 {
                return Err(errno(io::Error::last_os_error()));
            }
            Ok(result)
        })
    }
}

/// Returns the system's code for `error`, in the form that [`Listener::answer`] takes.
pub(super) fn errno(error: io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::IO)
}

//! The Unix implementation of [`Pipes`], which waits on all three pipes with `poll`.

use super::{CHUNK_BYTES, Output, Pipes};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

/// A child's pipes. Each pipe becomes `None` when it is closed.
#[derive(Debug)]
pub(in crate::host) struct Polled {
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    /// The bytes that have not fitted into stdin yet.
    unsent: Vec<u8>,
    /// The buffer that every read reuses.
    buffer: Vec<u8>,
}

/// Says which pipes can be used without blocking.
struct Readiness {
    stdin: bool,
    stdout: bool,
    stderr: bool,
}

impl Polled {
    /// Writes as many of the unsent bytes as stdin accepts without blocking.
    fn write_some(&mut self) {
        let Some(stdin) = &mut self.stdin else {
            self.unsent.clear();
            return;
        };
        match stdin.write(&self.unsent) {
            Ok(written) => {
                self.unsent.drain(..written);
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(_) => self.close_stdin(),
        }
    }

    /// Waits up to `timeout` for a pipe to become ready. Stdin is watched only while there are
    /// bytes to send.
    fn wait(&self, timeout: Duration) -> io::Result<Readiness> {
        let stdin = self.stdin.as_ref().filter(|_| !self.unsent.is_empty());
        let mut watched = Vec::with_capacity(3);
        if let Some(pipe) = stdin {
            watched.push(PollFd::new(pipe, PollFlags::OUT));
        }
        if let Some(pipe) = &self.stdout {
            watched.push(PollFd::new(pipe, PollFlags::IN));
        }
        if let Some(pipe) = &self.stderr {
            watched.push(PollFd::new(pipe, PollFlags::IN));
        }

        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        while let Err(error) = poll(&mut watched, Some(&timeout)) {
            if error != Errno::INTR {
                return Err(error.into());
            }
        }

        // The results are in the order in which the pipes were added above.
        let mut results = watched.iter().map(|pipe| !pipe.revents().is_empty());
        Ok(Readiness {
            stdin: stdin.is_some() && results.next() == Some(true),
            stdout: self.stdout.is_some() && results.next() == Some(true),
            stderr: self.stderr.is_some() && results.next() == Some(true),
        })
    }
}

/// Reads once from a pipe that is ready, and returns the bytes. At the end of the pipe's data, the
/// pipe is closed.
fn read_some<'a>(pipe: &mut Option<impl Read>, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let length = match pipe {
        Some(pipe) => pipe.read(buffer)?,
        None => 0,
    };
    if length == 0 {
        *pipe = None;
    }
    Ok(&buffer[..length])
}

impl Pipes for Polled {
    fn take(child: &mut Child) -> io::Result<Self> {
        // Without this, writing more than the pipe has room for would block.
        if let Some(stdin) = &child.stdin {
            ioctl_fionbio(stdin, true)?;
        }
        Ok(Self {
            stdin: child.stdin.take(),
            stdout: child.stdout.take(),
            stderr: child.stderr.take(),
            unsent: Vec::new(),
            buffer: vec![0; CHUNK_BYTES],
        })
    }

    fn send(&mut self, bytes: Vec<u8>) -> bool {
        if !self.unsent.is_empty() {
            return false;
        }
        self.unsent = bytes;
        self.write_some();
        true
    }

    fn transfer(&mut self, output: &mut Output, timeout: Duration) -> io::Result<bool> {
        let ready = self.wait(timeout)?;
        if ready.stdin {
            self.write_some();
        }
        if ready.stdout {
            let bytes = read_some(&mut self.stdout, &mut self.buffer)?;
            output.stdout.extend_from_slice(bytes);
            output.stdout_ended = self.stdout.is_none();
        }
        if ready.stderr {
            let bytes = read_some(&mut self.stderr, &mut self.buffer)?;
            output.stderr.push(bytes);
        }
        Ok(ready.stdin || ready.stdout || ready.stderr)
    }

    fn close_stdin(&mut self) {
        self.stdin = None;
        self.unsent.clear();
    }
}

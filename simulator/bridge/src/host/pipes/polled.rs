use super::{CHUNK_BYTES, Inbox, Pipes};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

#[derive(Debug)]
pub(in crate::host) struct Polled {
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    unsent: Vec<u8>,
    chunk: Vec<u8>,
}

impl Polled {
    fn write_some(&mut self) {
        match self.stdin.as_mut().map(|stdin| stdin.write(&self.unsent)) {
            Some(Ok(written)) => drop(self.unsent.drain(..written)),
            Some(Err(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            _ => self.close_stdin(),
        }
    }

    /// Whether stdin, stdout and stderr can each be used at once.
    fn wait(&self, patience: Duration) -> io::Result<[bool; 3]> {
        let watched = [
            self.stdin
                .as_ref()
                .filter(|_| !self.unsent.is_empty())
                .map(|pipe| (pipe.as_fd(), PollFlags::OUT)),
            self.stdout
                .as_ref()
                .map(|pipe| (pipe.as_fd(), PollFlags::IN)),
            self.stderr
                .as_ref()
                .map(|pipe| (pipe.as_fd(), PollFlags::IN)),
        ];
        let mut polled: Vec<_> = watched
            .iter()
            .flatten()
            .map(|&(fd, flags)| PollFd::from_borrowed_fd(fd, flags))
            .collect();
        let patience = Timespec::try_from(patience).map_err(io::Error::other)?;
        while let Err(error) = poll(&mut polled, Some(&patience)) {
            if error != Errno::INTR {
                return Err(error.into());
            }
        }
        let mut ready = polled.iter().map(|fd| !fd.revents().is_empty());
        Ok(watched.map(|pipe| pipe.is_some() && ready.next() == Some(true)))
    }
}

/// Reads from a pipe that is ready, and drops it at its end.
fn read_some<'a>(pipe: &mut Option<impl Read>, chunk: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let length = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(chunk))?;
    if length == 0 {
        *pipe = None;
    }
    Ok(&chunk[..length])
}

impl Pipes for Polled {
    fn take(child: &mut Child) -> io::Result<Self> {
        if let Some(stdin) = &child.stdin {
            ioctl_fionbio(stdin, true)?;
        }
        Ok(Self {
            stdin: child.stdin.take(),
            stdout: child.stdout.take(),
            stderr: child.stderr.take(),
            unsent: Vec::new(),
            chunk: vec![0; CHUNK_BYTES],
        })
    }

    fn send(&mut self, line: Vec<u8>) -> bool {
        let is_free = self.unsent.is_empty();
        if is_free {
            self.unsent = line;
            self.write_some();
        }
        is_free
    }

    fn pump(&mut self, inbox: &mut Inbox, patience: Duration) -> io::Result<bool> {
        let [stdin, stdout, stderr] = self.wait(patience)?;
        if stdin {
            self.write_some();
        }
        if stdout {
            inbox
                .stdout
                .extend_from_slice(read_some(&mut self.stdout, &mut self.chunk)?);
            inbox.stdout_ended = self.stdout.is_none();
        }
        if stderr {
            inbox
                .stderr
                .push(read_some(&mut self.stderr, &mut self.chunk)?);
        }
        Ok(stdin || stdout || stderr)
    }

    fn close_stdin(&mut self) {
        self.stdin = None;
        self.unsent.clear();
    }
}

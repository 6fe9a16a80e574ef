//! The portable implementation of [`Pipes`], which gives each pipe a thread that blocks on it.

use super::{CHUNK_BYTES, Output, Pipes};
use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;

/// The largest number of chunks of a child's stdout and stderr that are buffered until the host
/// takes them. When the buffer is full, the reading threads block.
const BUFFERED_CHUNKS: usize = 4;

/// Bytes that the process has written. An empty chunk marks the end of its pipe.
#[derive(Debug)]
enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

/// The channels to and from the threads of a child's pipes. Each thread ends when its pipe or its
/// channel is closed.
#[derive(Debug)]
pub(in crate::host) struct Threaded {
    /// Carries bytes to the thread that writes to stdin. It is `None` once stdin has been closed.
    to_stdin: Option<SyncSender<Vec<u8>>>,
    /// Carries chunks from the two threads that read stdout and stderr.
    chunks: Receiver<Chunk>,
}

/// Starts a thread that reads `pipe`, and sends each read to `chunks`, wrapped by `make_chunk`.
fn start_reader(
    mut pipe: impl Read + Send + 'static,
    make_chunk: fn(Vec<u8>) -> Chunk,
    chunks: SyncSender<Chunk>,
) -> io::Result<()> {
    start_thread(thread::Builder::new(), move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        loop {
            let length = pipe.read(&mut buffer).unwrap_or(0);
            let sent = chunks.send(make_chunk(buffer[..length].to_vec()));
            if sent.is_err() || length == 0 {
                break;
            }
        }
    })
}

/// Starts a thread that writes everything from `unsent` to `stdin`.
fn start_writer(mut stdin: ChildStdin, unsent: Receiver<Vec<u8>>) -> io::Result<()> {
    start_thread(thread::Builder::new(), move || {
        for bytes in unsent {
            if stdin.write_all(&bytes).is_err() {
                break;
            }
        }
    })
}

/// Runs `work` on a new thread.
///
/// Systems report a thread that cannot start with many different codes. The error is given the kind
/// `OutOfMemory`, so that it always counts as the host's shortage and never as the player's fault.
fn start_thread(builder: thread::Builder, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    match builder.spawn(work) {
        Ok(_) => Ok(()),
        Err(cause) => Err(io::Error::new(
            io::ErrorKind::OutOfMemory,
            format!("this machine cannot start another thread: {cause}"),
        )),
    }
}

impl Pipes for Threaded {
    fn take(child: &mut Child) -> io::Result<Self> {
        let (chunk_sender, chunks) = sync_channel(BUFFERED_CHUNKS);
        if let Some(stdout) = child.stdout.take() {
            start_reader(stdout, Chunk::Stdout, chunk_sender.clone())?;
        }
        if let Some(stderr) = child.stderr.take() {
            start_reader(stderr, Chunk::Stderr, chunk_sender)?;
        }

        let (to_stdin, unsent) = sync_channel(1);
        if let Some(stdin) = child.stdin.take() {
            start_writer(stdin, unsent)?;
        }
        Ok(Self {
            to_stdin: Some(to_stdin),
            chunks,
        })
    }

    fn send(&mut self, bytes: Vec<u8>) -> bool {
        let Some(to_stdin) = &self.to_stdin else {
            return true;
        };
        !matches!(to_stdin.try_send(bytes), Err(TrySendError::Full(_)))
    }

    fn transfer(&mut self, output: &mut Output, timeout: Duration) -> io::Result<bool> {
        match self.chunks.recv_timeout(timeout) {
            Ok(Chunk::Stdout(bytes)) => {
                output.stdout_ended = bytes.is_empty();
                output.stdout.extend(bytes);
            }
            Ok(Chunk::Stderr(bytes)) => output.stderr.push(&bytes),
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            Err(RecvTimeoutError::Disconnected) => {
                // Both pipes have ended. Sleeping keeps a caller that polls from spinning.
                thread::sleep(timeout);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn close_stdin(&mut self) {
        self.to_stdin = None;
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;
    use crate::StartError;

    #[test]
    fn a_thread_that_cannot_start_is_the_hosts_shortage() {
        let impossible = thread::Builder::new().stack_size(1 << 60);
        let error = StartError::Spawn {
            program: "player".to_owned(),
            cause: start_thread(impossible, || {}).unwrap_err(),
        };
        assert!(error.is_shortage());
        assert!(error.to_string().contains("cannot start another thread"));
    }
}

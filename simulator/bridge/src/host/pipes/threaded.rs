use super::{CHUNK_BYTES, Inbox, Pipes};
use std::io::{self, Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;

/// Bytes that a process wrote; none at the end of the pipe.
#[derive(Debug)]
enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

/// One thread for each pipe. Each ends with its pipe or its channel.
#[derive(Debug)]
pub(in crate::host) struct Threaded {
    lines: Option<SyncSender<Vec<u8>>>,
    chunks: Receiver<Chunk>,
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    label: fn(Vec<u8>) -> Chunk,
    chunks: SyncSender<Chunk>,
) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    let copy = move || {
        let mut chunk = vec![0; CHUNK_BYTES];
        loop {
            let length = pipe.read(&mut chunk).unwrap_or(0);
            if chunks.send(label(chunk[..length].to_vec())).is_err() || length == 0 {
                return;
            }
        }
    };
    start_thread(thread::Builder::new(), copy)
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
        let (sender, chunks) = sync_channel(4);
        forward(child.stdout.take(), Chunk::Stdout, sender.clone())?;
        forward(child.stderr.take(), Chunk::Stderr, sender)?;
        let (lines, unsent) = sync_channel::<Vec<u8>>(1);
        if let Some(mut stdin) = child.stdin.take() {
            start_thread(thread::Builder::new(), move || {
                for line in unsent {
                    if stdin.write_all(&line).is_err() {
                        break;
                    }
                }
            })?;
        }
        Ok(Self {
            lines: Some(lines),
            chunks,
        })
    }

    fn send(&mut self, line: Vec<u8>) -> bool {
        !matches!(
            self.lines.as_ref().map(|lines| lines.try_send(line)),
            Some(Err(TrySendError::Full(_)))
        )
    }

    fn pump(&mut self, inbox: &mut Inbox, patience: Duration) -> io::Result<bool> {
        match self.chunks.recv_timeout(patience) {
            Ok(Chunk::Stdout(bytes)) => {
                inbox.stdout_ended = bytes.is_empty();
                inbox.stdout.extend(bytes);
            }
            Ok(Chunk::Stderr(bytes)) => inbox.stderr.push(&bytes),
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(patience);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn close_stdin(&mut self) {
        self.lines = None;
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

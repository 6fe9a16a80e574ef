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
    thread::Builder::new().spawn(copy).map(drop)
}

impl Pipes for Threaded {
    fn take(child: &mut Child) -> io::Result<Self> {
        let (sender, chunks) = sync_channel(4);
        forward(child.stdout.take(), Chunk::Stdout, sender.clone())?;
        forward(child.stderr.take(), Chunk::Stderr, sender)?;
        let (lines, unsent) = sync_channel::<Vec<u8>>(1);
        if let Some(mut stdin) = child.stdin.take() {
            thread::Builder::new()
                .spawn(move || unsent.iter().try_for_each(|line| stdin.write_all(&line)))?;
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

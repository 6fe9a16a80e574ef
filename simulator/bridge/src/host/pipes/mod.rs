//! A process's three pipes, used without ever blocking for longer than asked.
//!
//! `poll` does that with no thread and so with half the context switches, but only on Unix.

#[cfg(unix)]
mod polled;
#[cfg(any(test, not(unix)))]
mod threaded;

#[cfg(unix)]
pub(super) use polled::Polled as SystemPipes;
#[cfg(not(unix))]
pub(super) use threaded::Threaded as SystemPipes;

use super::stderr::Tail;
use std::io;
use std::process::Child;
use std::time::Duration;

const CHUNK_BYTES: usize = 16 << 10;

/// What a process has written.
#[derive(Debug, Default)]
pub(super) struct Inbox {
    pub(super) stdout: Vec<u8>,
    pub(super) stdout_ended: bool,
    pub(super) stderr: Tail,
}

pub(super) trait Pipes: Sized {
    /// Takes whichever pipes `child` has.
    fn take(child: &mut Child) -> io::Result<Self>;

    /// Starts to write `line`; false if an earlier one is still stuck. A closed stdin drops it,
    /// since the process's output or exit will say more than the broken pipe.
    fn send(&mut self, line: Vec<u8>) -> bool;

    /// Waits until some bytes have moved or a pipe has ended, and tells whether that happened.
    fn pump(&mut self, inbox: &mut Inbox, patience: Duration) -> io::Result<bool>;

    /// Ends the process's input.
    fn close_stdin(&mut self);
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::process::{Command, Stdio};

    fn start<P: Pipes>(script: &str) -> (Child, P) {
        let mut command = Command::new("sh");
        command
            .args(["-c", script])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let pipes = P::take(&mut child).unwrap();
        (child, pipes)
    }

    fn moves_more_than_a_pipe_holds<P: Pipes>() {
        let (mut child, mut pipes) = start::<P>("echo oops >&2; cat");
        let (line, mut inbox) = (vec![b'x'; 500_000], Inbox::default());
        assert!(pipes.send(line.clone()));
        while inbox.stdout.len() < line.len() {
            assert!(pipes.pump(&mut inbox, Duration::from_secs(60)).unwrap());
        }
        pipes.close_stdin();
        while !inbox.stdout_ended || inbox.stderr.text().unwrap() != "oops" {
            assert!(pipes.pump(&mut inbox, Duration::from_secs(60)).unwrap());
        }
        assert!(inbox.stdout == line);
        assert!(child.wait().unwrap().success());
    }

    fn never_blocks_on_a_deaf_process<P: Pipes>() {
        let (mut child, mut pipes) = start::<P>("exec sleep 600");
        assert!((0..3).any(|_| !pipes.send(vec![b'x'; 2_000_000])));
        while pipes
            .pump(&mut Inbox::default(), Duration::from_millis(10))
            .unwrap()
        {}
        child.kill().unwrap();
        child.wait().unwrap();
    }

    #[test]
    fn both_kinds_move_more_than_a_pipe_holds() {
        moves_more_than_a_pipe_holds::<polled::Polled>();
        moves_more_than_a_pipe_holds::<threaded::Threaded>();
    }

    #[test]
    fn neither_kind_blocks_on_a_deaf_process() {
        never_blocks_on_a_deaf_process::<polled::Polled>();
        never_blocks_on_a_deaf_process::<threaded::Threaded>();
    }
}

//! Reads and writes a child's stdin, stdout and stderr without blocking for longer than asked.
//!
//! There are two implementations. The one for Unix uses `poll`, needs no threads, and so causes half
//! as many context switches. The one for other systems uses a thread for each pipe.

#[cfg(unix)]
mod polled;
#[cfg(any(test, not(unix)))]
mod threaded;

#[cfg(unix)]
pub(super) use polled::Polled as SystemPipes;
#[cfg(not(unix))]
pub(super) use threaded::Threaded as SystemPipes;

use super::stderr::Stderr;
use std::io;
use std::process::Child;
use std::time::Duration;

/// The most bytes that one read takes from a pipe.
const CHUNK_BYTES: usize = 16 << 10;

/// The output that has been read from a process.
#[derive(Debug, Default)]
pub(super) struct Output {
    /// The bytes from stdout that the host has not consumed yet.
    pub(super) stdout: Vec<u8>,
    /// Whether the process has closed its stdout.
    pub(super) stdout_ended: bool,
    pub(super) stderr: Stderr,
}

/// The three pipes of a child process.
pub(super) trait Pipes: Sized {
    /// Takes ownership of those of `child`'s stdin, stdout and stderr that are piped.
    fn take(child: &mut Child) -> io::Result<Self>;

    /// Starts to write `bytes` to stdin. Returns false, and writes nothing, if earlier bytes are
    /// still waiting for the process to read them.
    ///
    /// If stdin is closed, the bytes are discarded without an error. The process's output or exit
    /// status will explain more than a broken pipe would.
    fn send(&mut self, bytes: Vec<u8>) -> bool;

    /// Waits up to `timeout` to move bytes through any pipe, and adds what was read to `output`.
    /// Returns whether any bytes moved or a pipe ended.
    fn transfer(&mut self, output: &mut Output, timeout: Duration) -> io::Result<bool>;

    /// Closes stdin, so that the process reads the end of its input.
    fn close_stdin(&mut self);
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::process::{Command, Stdio};

    const LONG_WAIT: Duration = Duration::from_secs(60);

    fn start<P: Pipes>(script: &str) -> (Child, P) {
        let mut child = Command::new("sh")
            .args(["-c", script])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let pipes = P::take(&mut child).unwrap();
        (child, pipes)
    }

    fn moves_more_than_a_pipe_holds<P: Pipes>() {
        let (mut child, mut pipes) = start::<P>("echo oops >&2; cat");
        let line = vec![b'x'; 500_000];
        let mut output = Output::default();

        assert!(pipes.send(line.clone()));
        while output.stdout.len() < line.len() {
            assert!(pipes.transfer(&mut output, LONG_WAIT).unwrap());
        }
        pipes.close_stdin();
        while !output.stdout_ended || output.stderr.last_lines().unwrap() != "oops" {
            assert!(pipes.transfer(&mut output, LONG_WAIT).unwrap());
        }

        // `assert_eq!` would print a megabyte if this failed.
        assert!(output.stdout == line);
        assert!(child.wait().unwrap().success());
    }

    fn never_blocks_if_stdin_is_not_read<P: Pipes>() {
        let (mut child, mut pipes) = start::<P>("exec sleep 600");
        let is_refused = (0..3).any(|_| !pipes.send(vec![b'x'; 2_000_000]));
        assert!(is_refused);

        let mut output = Output::default();
        let short_wait = Duration::from_millis(10);
        while pipes.transfer(&mut output, short_wait).unwrap() {}

        child.kill().unwrap();
        child.wait().unwrap();
    }

    #[test]
    fn both_kinds_move_more_than_a_pipe_holds() {
        moves_more_than_a_pipe_holds::<polled::Polled>();
        moves_more_than_a_pipe_holds::<threaded::Threaded>();
    }

    #[test]
    fn neither_kind_blocks_on_a_process_that_does_not_read() {
        never_blocks_if_stdin_is_not_read::<polled::Polled>();
        never_blocks_if_stdin_is_not_read::<threaded::Threaded>();
    }
}

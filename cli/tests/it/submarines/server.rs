//! Starts a real Mumble server on 127.0.0.1, and the programs that a test runs against the server.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::Shell;

/// How long a test waits for a program to print a line or to exit.
const TIMEOUT: Duration = Duration::from_secs(150);

/// A running program, which is killed when this value is dropped.
pub struct Program {
    child: Child,
    /// The lines of the program's standard output and standard error, as they are printed.
    lines: Receiver<String>,
    /// All the lines that have been read so far.
    output: String,
}

impl Program {
    pub fn start(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        command
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer);
        let child = command
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let (printed, lines) = mpsc::channel();
        std::thread::spawn(move || {
            for line in BufReader::new(reader).lines().map_while(Result::ok) {
                if printed.send(line).is_err() {
                    break;
                }
            }
        });
        Self {
            child,
            lines,
            output: String::new(),
        }
    }

    pub fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Waits for the program to print a line that contains `text`, and returns that line.
    pub fn wait_for(&mut self, text: &str) -> String {
        let deadline = Instant::now() + TIMEOUT;
        while let Some(line) = self.next_line(deadline) {
            if line.contains(text) {
                return line;
            }
        }
        panic!("no {text:?} in:\n{}", self.output);
    }

    /// Waits for the program to exit, and asserts that its exit code is `code`. Returns all that
    /// the program printed.
    pub fn finish(mut self, code: i32) -> String {
        let deadline = Instant::now() + TIMEOUT;
        while self.next_line(deadline).is_some() {}
        assert!(Instant::now() < deadline, "still running:\n{}", self.output);
        assert_eq!(
            self.child.wait().unwrap().code(),
            Some(code),
            "{}",
            self.output
        );
        std::mem::take(&mut self.output)
    }

    /// Returns the program's next line, or `None` if its output ends or the deadline passes.
    fn next_line(&mut self, deadline: Instant) -> Option<String> {
        let line = self
            .lines
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
            .ok()?;
        self.output += &format!("{line}\n");
        Some(line)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A Mumble server that belongs to one test.
pub struct Server {
    /// The server's process, or `None` while the server is stopped.
    program: Option<Program>,
    port: u16,
    pub shell: Shell,
}

impl Server {
    /// Starts a server on a free port, with `settings` appended to its configuration. The empty
    /// `registerName` keeps the server off the public list.
    pub fn start(shell: Shell, settings: &str) -> Self {
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        // When root starts the server, it switches to its own user, which must be able to write the
        // database.
        #[cfg(unix)]
        std::fs::set_permissions(
            &shell.0,
            std::os::unix::fs::PermissionsExt::from_mode(0o1777),
        )
        .unwrap();
        let folder = shell.0.path().display();
        shell.write(
            "server.ini",
            format!(
                "host=127.0.0.1\nport={port}\ndatabase={folder}/server.sqlite\nlogfile=\nregisterName=\n\
                 bonjour=false\nopusthreshold=0\nautobanAttempts=0\n{settings}\n"
            ),
        );
        let mut server = Self {
            program: None,
            port,
            shell,
        };
        server.resume();
        server
    }

    pub fn stop(&mut self) {
        self.program = None;
    }

    /// Starts the server's process on the same port and database, and waits until it is ready.
    pub fn resume(&mut self) {
        // The program's name changed in version 1.4, and its options changed in 1.6.
        let (name, help) = ["mumble-server", "/usr/sbin/murmurd"]
            .into_iter()
            .find_map(|name| Some((name, Command::new(name).arg("--help").output().ok()?)))
            .expect("Mumble's server is installed");
        let help = [help.stdout, help.stderr].concat();
        let has_long_options = String::from_utf8_lossy(&help).contains("--foreground");

        let mut command = Command::new(name);
        command
            .current_dir(&self.shell.0)
            .args(if has_long_options {
                ["--foreground", "--ini"]
            } else {
                ["-fg", "-ini"]
            })
            .arg(self.shell.0.path().join("server.ini"));
        let mut program = Program::start(command);
        program.wait_for("Server listening on 127.0.0.1");
        // The server prints this line after it has made its certificate, which can take a while.
        program.wait_for("Not registering server as public");
        self.program = Some(program);
    }

    /// Returns the command that joins a two-submarine match on this server.
    pub fn station(&self, arguments: &str) -> Command {
        let mut command = self.shell.command(&format!(
            "station --mumble 127.0.0.1:{} -n 2 {arguments}",
            self.port
        ));
        command.env_remove("ISNORK_MUMBLE_PASSWORD");
        command
    }

    /// Returns the `--fingerprint` option for this server. The fingerprint is taken from the error
    /// message of a login that does not trust the certificate.
    pub fn fingerprint_option(&self) -> String {
        let refusal = Program::start(self.station("--timekeeper")).wait_for("not trusted");
        format!("--fingerprint {}", refusal.rsplit(' ').next().unwrap())
    }
}

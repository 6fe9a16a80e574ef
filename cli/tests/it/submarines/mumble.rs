//! Tests of `station --mumble`. They start a real `mumble-server` on 127.0.0.1, and make
//! certificates with `openssl`.

use std::collections::BTreeSet;
use std::process::Command;

use super::Shell;
use super::server::{Program, Server};

const SEAT: &str = "--seat 0:conn --crew random";

/// Returns the digits of the frames on the lines of `output` that contain `word`.
fn frames(output: &str, word: &str) -> BTreeSet<String> {
    let words = output
        .lines()
        .filter(|line| line.contains(word))
        .flat_map(str::split_whitespace);
    words
        .filter(|word| word.len() == 12 && word.bytes().all(|digit| digit.is_ascii_digit()))
        .map(String::from)
        .collect()
}

#[test]
fn seven_programs_play_a_match_through_the_server() {
    let server = Server::start(Shell::new(), "");
    let game = "--seed 30 --turns 3 --frames";
    let pin = server.fingerprint_option();
    let mut parties = Vec::new();
    for seat in [
        "0:conn",
        "0:sonar",
        "0:torpedo",
        "1:conn",
        "1:sonar",
        "1:torpedo",
    ] {
        let mut station =
            Program::start(server.station(&format!("{pin} {game} --seat {seat} --crew random")));
        station.wait_for("waiting for the timekeeper");
        parties.push(station);
    }
    parties.push(Program::start(
        server.station(&format!("{pin} {game} --timekeeper")),
    ));
    let outputs: Vec<String> = parties.into_iter().map(|party| party.finish(0)).collect();

    let sent = frames(&outputs.concat(), " sent ");
    assert!(sent.len() >= 12, "{outputs:#?}");
    let mut missed = 0;
    for output in &outputs {
        assert!(frames(output, " heard ").is_subset(&sent), "{output}");
        missed += sent.len() - frames(output, "").len();
    }
    // Each frame should be heard by every program but its sender. Some misses are allowed, because
    // a busy machine may stall a program in the middle of a frame.
    let hearings = sent.len() * (outputs.len() - 1);
    println!(
        "{} frames sent; {missed} of {hearings} hearings missed",
        sent.len()
    );
    assert!(missed <= hearings / 5, "{outputs:#?}");
    if missed == 0 {
        let in_memory = server.shell.run(&format!("play -n 2 --crew random {game}"));
        assert_eq!(sent, frames(&in_memory, ""));
        assert!(
            outputs
                .iter()
                .all(|output| output.lines().last() == in_memory.lines().last()),
            "{outputs:#?}"
        );
    }
}

#[test]
fn a_person_steers_across_a_drop_until_the_server_stays_away() {
    let mut server = Server::start(Shell::new(), "");
    let pin = server.fingerprint_option();
    let mut conn = Program::start(server.station(&format!("{pin} --seat 0:conn")));
    let mut impatient =
        Program::start(server.station(&format!("{pin} --seat 1:conn --crew random --retry-for 1")));
    conn.wait_for("at (6,0), heading south-west");
    impatient.wait_for("waiting for the timekeeper");

    server.stop();
    conn.wait_for("the connection dropped");
    assert!(impatient.finish(1).contains("retries did not restore it"));
    server.resume();
    conn.wait_for("connected again");

    conn.type_line("move");
    conn.wait_for("Next order: move");
    let mut timekeeper = Program::start(server.station(&format!("{pin} --timekeeper --frames")));
    conn.wait_for("at (5,1), heading south-west");
    timekeeper.wait_for("POSITION, heading 2 (south-west), cell 81 (5,1)");
    conn.type_line("quit");
    conn.finish(0);
}

#[test]
fn a_refused_login_says_why() {
    let mut server = Server::start(Shell::new(), "serverpassword=swordfish");
    let pin = server.fingerprint_option();
    let with_password = |arguments: &str| {
        let mut command = server.station(&format!("{pin} {SEAT} {arguments}"));
        command.env("ISNORK_MUMBLE_PASSWORD", "swordfish");
        Program::start(command)
    };
    let refusal = Program::start(server.station(&format!("{pin} {SEAT}"))).finish(1);
    assert!(
        refusal.contains("refused the login") && refusal.contains("ISNORK_MUMBLE_PASSWORD"),
        "{refusal}"
    );
    assert!(
        with_password("--name no,commas")
            .finish(1)
            .contains("Invalid username")
    );

    let mut first = with_password("");
    first.wait_for("waiting for the timekeeper");
    with_password("").wait_for("waiting for the timekeeper");
    assert!(
        first.finish(1).contains("the server removed us"),
        "a second login takes over a seat"
    );

    server.stop();
    assert!(
        Program::start(server.station(SEAT))
            .finish(1)
            .contains("cannot connect")
    );
}

#[test]
fn a_certificate_needs_an_authority_and_the_right_host_or_else_its_pin() {
    for (host, trusted) in [("IP:127.0.0.1", true), ("DNS:elsewhere.test", false)] {
        let shell = Shell::new();
        let openssl = |arguments: &str| openssl(&shell, arguments);
        let request = "req -x509 -newkey rsa:2048 -nodes -days 2";
        openssl(&format!(
            "{request} -subj /CN=authority -keyout ca.key -out ca.pem"
        ));
        openssl(&format!(
            "{request} -subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key \
             -addext basicConstraints=CA:FALSE -addext subjectAltName={host}"
        ));
        let printed = openssl("x509 -in server.pem -noout -fingerprint -sha256");
        let fingerprint = printed.trim().rsplit('=').next().unwrap();
        let server = Server::start(shell, "sslCert=server.pem\nsslKey=server.key");
        let login = |arguments: &str, authority: Option<&str>| {
            let mut command = server.station(&format!("{SEAT} {arguments}"));
            if let Some(file) = authority {
                command.env("SSL_CERT_FILE", file);
            }
            Program::start(command)
        };

        login("", None).wait_for("not trusted");
        login("", Some("ca.pem")).wait_for(if trusted {
            "waiting for the timekeeper"
        } else {
            "not valid for name"
        });
        login(&format!("--fingerprint {fingerprint}"), None).wait_for("waiting for the timekeeper");
        let wrong_pin = format!("--fingerprint {}", "0".repeat(64));
        assert!(
            login(&wrong_pin, Some("ca.pem"))
                .finish(1)
                .contains("not the pinned one")
        );
    }
}

#[test]
fn a_version_1_certificate_gets_advice() {
    let shell = Shell::new();
    // A certificate without extensions has version 1. OpenSSL 3.2 and later write that version only
    // when given `-x509v1`.
    let version = if openssl(&shell, "req -help").contains("-x509v1") {
        "-x509v1"
    } else {
        ""
    };
    shell.write("plain.cnf", "[req]\ndistinguished_name = name\n[name]\n");
    openssl(
        &shell,
        &format!(
            "req -x509 {version} -config plain.cnf -newkey rsa:2048 -nodes -subj /CN=server -keyout server.key -out server.pem"
        ),
    );
    let printed = openssl(&shell, "x509 -in server.pem -noout -fingerprint -sha256");
    let pin = printed.trim().rsplit('=').next().unwrap();
    let server = Server::start(shell, "sslCert=server.pem\nsslKey=server.key");
    let said = Program::start(server.station(&format!("{SEAT} --fingerprint {pin}"))).finish(1);
    assert!(
        said.contains("version 1") && said.contains("openssl req"),
        "{said}"
    );
}

/// Runs `openssl` in the shell's folder, and returns all that it printed.
fn openssl(shell: &Shell, arguments: &str) -> String {
    let mut command = Command::new("openssl");
    command
        .current_dir(&shell.0)
        .args(arguments.split_whitespace());
    Program::start(command).finish(0)
}

//! Tests how `serve` answers a host's lines, and which lines it refuses.

use isnork_bridge::{ServeError, serve};
use isnork_snorkeler::{
    Action, Briefing, Cell, Fault, Letter, Mark, Note, Snorkeler, Strategy, Team, Values, View,
};
use serde_json::json;
use std::io::{BufReader, Read, repeat};

const HELLO: &str = r#"{"type":"hello","protocol":1}"#;
const DIVE: &str = concat!(
    r#"{"type":"dive","index":0,"key":"000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f","#,
    r#""d":9,"r":3,"n":2,"rules":"standard","rescue_penalty":1000,"parameters":{"return_margin":5},"#,
    r#""species":[{"name":"Eel","happiness":5,"dangerous":true,"moves":false,"min_count":2,"max_count":2}]}"#
);
const TURN: &str = concat!(
    r#"{"type":"turn","minute":0,"can_step":true,"cells":[[0,0],[0,0]],"letters":[null,null],"#,
    r#""creatures":[{"species":0,"id":1,"cell":[1,2]}]}"#
);

/// Sends `lines` to the `sweep` strategy, and returns its answers.
fn answers(lines: &[&str]) -> Result<Vec<serde_json::Value>, ServeError> {
    answers_of(&strategies::Sweep, lines)
}

/// Sends `lines` to `strategy`, with Windows line endings, and returns its answers.
fn answers_of(
    strategy: &dyn Strategy,
    lines: &[&str],
) -> Result<Vec<serde_json::Value>, ServeError> {
    let input = lines.join("\r\n");
    let mut output = Vec::new();
    serve(strategy, input.as_bytes(), &mut output)?;

    let output = String::from_utf8(output).unwrap();
    Ok(output.lines().map(|line| line.parse().unwrap()).collect())
}

/// Asserts that the last of `lines` is refused, with a message that contains `expected`.
#[track_caller]
fn check_refusal(lines: &[&str], expected: &str) {
    let message = answers(lines).expect_err(expected).to_string();
    assert!(
        message.starts_with(&format!("line {} from the host", lines.len())),
        "{message}"
    );
    assert!(message.contains(expected), "`{message}` lacks `{expected}`");
}

/// Returns [`TURN`] with another minute.
fn turn(minute: u32) -> String {
    TURN.replace(r#""minute":0"#, &format!(r#""minute":{minute}"#))
}

#[test]
fn a_new_dive_may_cut_one_short() {
    let answers = answers(&[HELLO, "", DIVE, TURN, &turn(1), DIVE, TURN]).unwrap();
    let types: Vec<_> = answers
        .iter()
        .map(|answer| answer["type"].as_str().unwrap())
        .collect();
    assert_eq!(
        types,
        ["hello", "ready", "action", "action", "ready", "action"]
    );
    assert_eq!(answers[2], answers[5]);
}

#[test]
fn a_newer_host_is_answered_in_version_1() {
    // A newer host names a later version, and adds a field that this player does not know.
    let newer = |line: &str| {
        line.replacen('{', r#"{"tide":[{}],"#, 1)
            .replace(r#""protocol":1"#, r#""protocol":7"#)
    };
    let expected = answers(&[HELLO, DIVE, TURN]).unwrap();
    assert_eq!(
        answers(&[&newer(HELLO), &newer(DIVE), &newer(TURN)]).unwrap(),
        expected
    );
    assert_eq!(expected[0]["protocol"], 1);
}

#[test]
fn messages_must_come_in_order() {
    check_refusal(&["hello"], "not a JSON object");
    check_refusal(&[DIVE], "out of place");
    check_refusal(&[HELLO, HELLO], "out of place");
    check_refusal(&[HELLO, TURN], "out of place");
    check_refusal(&[HELLO, DIVE, &turn(1)], "`minute` is 1 where 0 is due");

    let turns: Vec<_> = (0..=481).map(turn).collect();
    let lines: Vec<_> = [HELLO, DIVE]
        .into_iter()
        .chain(turns.iter().map(String::as_str))
        .collect();
    check_refusal(&lines, "the dive ended");
}

#[test]
fn an_impossible_dive_is_refused() {
    for (good, bad, expected) in [
        (r#""index":0"#, r#""index":2"#, "`index` is 2"),
        (r#""n":2"#, r#""n":4000000000"#, "n is 4000000000"),
        (r#""key":"00"#, r#""key":"é"#, "64 hexadecimal digits"),
        (r#""key":"00"#, r#""key":""#, "64 hexadecimal digits"),
        ("standard", "modern", "no rule set"),
        (
            r#""min_count":2"#,
            r#""min_count":3"#,
            "put the smaller first",
        ),
        (
            "return_margin",
            "return_margn",
            "did you mean `return_margin`",
        ),
        (
            r#""return_margin":5"#,
            r#""return_margin":-5"#,
            "cannot be `-5`",
        ),
    ] {
        check_refusal(&[HELLO, &DIVE.replace(good, bad)], expected);
    }
}

#[test]
fn an_impossible_view_is_refused() {
    for (good, bad, expected) in [
        ("[[0,0],[0,0]]", "[[0,0]]", "n = 2 entries"),
        (
            "[[0,0],[0,0]]",
            "[[0,0],[2,0]]",
            "jumps from (0, 0) to (2, 0)",
        ),
        ("[null,null]", r#"[null,"?"]"#, "illegal letter"),
        (r#""species":0"#, r#""species":1"#, "no species 1"),
        (r#""id":1"#, r#""id":2"#, "with an id 2"),
        ("[1,2]", "[-2147483648,2]", "off the grid"),
        ("[1,2]", "[3,3]", "out of sight"),
        (
            "[1,2]}",
            r#"[1,2]},{"species":0,"id":1,"cell":[0,0]}"#,
            "twice",
        ),
    ] {
        check_refusal(&[HELLO, DIVE, TURN, &turn(1).replace(good, bad)], expected);
    }
    check_refusal(
        &[HELLO, DIVE, &TURN.replace("[0,0]]", "[0,1]]")],
        "starts at (0, 0)",
    );
}

#[test]
fn an_endless_line_is_refused() {
    let endless = BufReader::new(b"{".chain(repeat(b' ')));
    let error = serve(&strategies::Idle, endless, Vec::new()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 1 from the host: it is longer than 16 MiB"
    );
}

/// A strategy whose snorkelers always press A, say what that means, and mark the boat.
struct Explainer;

impl Snorkeler for Explainer {
    fn act(&mut self, _: &View) -> Result<Action, Fault> {
        Ok(Action::WAIT.pressing(Letter::from_char('A')))
    }

    fn note(&self) -> Option<Note> {
        let marks = [Mark::new(Cell::BOAT, "home")];
        Some(Note::new("resting").meaning("all is well").marks(marks))
    }
}

impl Strategy for Explainer {
    fn name(&self) -> &str {
        "explainer"
    }

    fn team(&self, _: &Briefing, _: &Values) -> Team {
        Team::new(|_| Explainer)
    }
}

#[test]
fn thoughts_go_only_to_a_host_that_takes_them_and_is_watching() {
    let offer = r#"{"type":"hello","protocol":1,"features":["new","thoughts"]}"#;
    let dive = DIVE.replace(r#""return_margin":5"#, "");
    let unwatched = dive.replace(r#""d":"#, r#""watched":false,"d":"#);
    let actions = |hello: &str, dive: &str| {
        answers_of(&Explainer, &[hello, dive, TURN, &turn(1)])
            .unwrap()
            .split_off(2)
    };

    let full = actions(offer, &dive);
    assert_eq!(full[0]["meaning"], "all is well");
    assert_eq!(full[0]["marks"], json!([{"cell": [0, 0], "text": "home"}]));
    assert_eq!(full[1].get("marks"), None, "unchanged marks are not sent");

    let mut plain = json!({"type": "action", "minute": 0, "letter": "A"});
    assert_eq!(actions(offer, &unwatched)[0], plain);
    plain["note"] = "resting".into();
    assert_eq!(actions(HELLO, &dive)[0], plain);
}

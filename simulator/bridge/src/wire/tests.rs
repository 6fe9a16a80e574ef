//! Tests of the exact lines that the host writes, and of how it reads a player's lines.

use super::*;
use creatures::Board;
use isnork_snorkeler::{
    Action, Briefing, Cell, Direction, History, Letter, Mark, Note, Parameter, Rules, Seat,
    Setting, Sighting, Space, Species, View,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Returns a briefing whose one species has a name that needs escaping.
fn briefing() -> Briefing {
    let species = Species::new("Raie \"bleue\" é🐟", 8)
        .moves(true)
        .count(1, 3);
    let setting = Setting::new(10, 2.5, 2).unwrap().with_rules(Rules::Classic);
    Briefing::new(setting, Board::new([species]).unwrap())
}

/// Whether the snorkeler in a test can take a step.
#[derive(PartialEq)]
enum Motion {
    CanStep,
    UnderWay,
}

/// Reads `line` as snorkeler 0's answer in minute 0.
fn answer(line: &[u8], motion: Motion) -> Result<Answer, Flaw> {
    let setting = *briefing().setting();
    let mut history = History::new(2);
    history.record_cells(&[Cell::BOAT; 2]);
    let view = View::new(&setting, &history, 0, 0).under_way(motion == Motion::UnderWay);
    Answer::read(line, &view, setting.grid())
}

/// Asserts that `result` is an error whose message contains `expected`.
#[track_caller]
fn check_refusal<T: fmt::Debug>(result: Result<T, Flaw>, expected: &str) {
    let message = result.expect_err(expected).to_string();
    assert!(message.contains(expected), "`{message}` lacks `{expected}`");
}

#[test]
fn the_hosts_lines_match_version_1_byte_for_byte() {
    let text = |line| String::from_utf8(line).unwrap();
    assert_eq!(
        text(write_hello()),
        "{\"type\":\"hello\",\"protocol\":1,\"features\":[\"team\",\"sleep\",\"thoughts\",\"batch\"]}\n"
    );

    let values = Space::new([Parameter::integer("margin", 0..=9, 4)])
        .unwrap()
        .defaults();
    let expected = concat!(
        r#"{"type":"dive","index":1,"key":"KEY","d":10,"r":2.5,"n":2,"rules":"classic","rescue_penalty":1000,"watched":false,"#,
        r#""species":[{"name":"Raie \"bleue\" \u00e9\ud83d\udc1f","happiness":8,"dangerous":false,"moves":true,"#,
        r#""min_count":1,"max_count":3}],"parameters":{"margin":4}}"#,
        "\n"
    );
    let dive = write_dive(&briefing(), &values, &Seat::new(1, [0x0a; 32]));
    assert_eq!(text(dive), expected.replace("KEY", &"0a".repeat(32)));

    let setting = *briefing().setting();
    let mut history = History::new(2);
    history.record_cells(&[Cell::BOAT; 2]);
    history.record_letters(&[None, Letter::from_char('Q')]);
    history.record_cells(&[Cell::BOAT, Cell::new(-1, 1)]);
    let seen = [Sighting::new(0, 2, Cell::new(1, -2)).heading(Some(Direction::SouthWest))];
    let expected = concat!(
        r#"{"type":"turn","minute":1,"can_step":true,"cells":[[0,0],[-1,1]],"letters":[null,"Q"],"#,
        r#""creatures":[{"species":0,"id":2,"cell":[1,-2],"heading":"SW"}]}"#,
        "\n"
    );
    let view = View::new(&setting, &history, 1, 0).seeing(&seen);
    let team_part = TeamPart::of(&view);
    let turn = |address| {
        let mut line = Vec::new();
        team_part.write_turn(&OwnPart::of(&view), address, &mut line);
        text(line)
    };
    assert_eq!(turn(TurnAddress::WithoutIndex), expected);
    assert_eq!(
        turn(TurnAddress::WithIndex),
        expected.replace(r#""minute""#, r#""index":0,"minute""#)
    );

    let teammates_view = View::new(&setting, &history, 1, 1).under_way(true);
    let expected = concat!(
        r#"{"type":"turns","minute":1,"cells":[[0,0],[-1,1]],"letters":[null,"Q"],"#,
        r#""turns":[[0,true,[{"species":0,"id":2,"cell":[1,-2],"heading":"SW"}]],[1,false,[]]]}"#,
        "\n"
    );
    let mut line = Vec::new();
    team_part.write_turns([&view, &teammates_view].map(OwnPart::of), &mut line);
    assert_eq!(text(line), expected);
}

#[test]
fn an_action_may_have_a_byte_order_mark_and_a_carriage_return() {
    let line = "\u{feff} {\"letter\": \"Z\", \"step\": \"NE\", \"minute\": 0, \"type\": \"action\", \"note\": null}\r";
    let action = Action::new(Some(Direction::NorthEast)).pressing(Letter::from_char('Z'));
    assert_eq!(
        answer(line.as_bytes(), Motion::CanStep),
        Ok(Answer {
            action,
            ..Answer::default()
        })
    );
}

#[test]
fn a_note_is_cut_to_fit() {
    let line = format!(
        r#"{{"type":"action","minute":0,"note":"{}","goal":[-2147483648,3]}}"#,
        "é".repeat(999)
    );
    let note = Note::new("é".repeat(200)).goal(Some(Cell::new(-10, 3)));
    assert_eq!(
        answer(line.as_bytes(), Motion::CanStep)
            .unwrap()
            .thoughts
            .note,
        note
    );
}

/// Reads an action that steps north and has these further fields. The step must survive.
#[track_caller]
fn thoughts_in(fields: &[u8]) -> Thoughts {
    let line = [br#"{"type":"action","minute":0,"step":"N","#, fields, b"}"].concat();
    let answer = answer(&line, Motion::CanStep).unwrap();
    assert_eq!(answer.action.step, Some(Direction::North));
    answer.thoughts
}

#[test]
fn an_action_may_explain_its_letter_and_mark_cells() {
    let thoughts = thoughts_in(
        br#""meaning":"NaN \"x\"","goal":[3.0,-2],"marks":[{"cell":[1,99],"text":"eel"},{"cell":[0,2]}]"#,
    );
    let marks = [
        Mark::new(Cell::new(1, 10), "eel"),
        Mark::new(Cell::new(0, 2), ""),
    ];
    let note = Note::new("").goal(Some(Cell::new(3, -2)));
    assert_eq!(thoughts.note, note.meaning("NaN \"x\"").marks(marks));
    assert!(thoughts.replaces_marks && thoughts.omissions.is_empty());

    assert!(thoughts_in(br#""marks":[]"#).replaces_marks);
    assert!(!thoughts_in(br#""marks":null"#).replaces_marks);
}

#[test]
fn a_malformed_field_for_the_replay_is_left_out() {
    let deep = format!("{}{}", "[".repeat(1000), "]".repeat(1000));
    for (field, value) in [
        ("goal", "[1.5,2]"),
        ("goal", "[1,2,3]"),
        ("goal", "[NaN,-Infinity]"),
        ("goal", "[1e999,0]"),
        ("goal", r#"{"x":1,"y":2}"#),
        ("goal", r#""boat""#),
        ("note", "7"),
        ("note", "Infinity"),
        ("note", r#""\ud83d""#),
        ("note", &deep),
        ("meaning", r#"["shark"]"#),
        ("marks", r#"{"cell":[1,2]}"#),
        ("marks", "[[1,2]]"),
        ("marks", r#"[{"cell":[0.5,2]}]"#),
        ("marks", r#"[{"cell":[1,2],"text":3}]"#),
        ("marks", r#"[{"cell":[1,2],"txet":"eel"}]"#),
    ] {
        let thoughts = thoughts_in(format!(r#""{field}":{value}"#).as_bytes());
        let omitted: Vec<_> = thoughts
            .omissions
            .iter()
            .map(|omission| omission.field)
            .collect();
        assert_eq!((thoughts.note, omitted), (Note::default(), vec![field]));
    }
}

#[test]
fn what_is_well_formed_is_kept_beside_what_is_not() {
    let thoughts = thoughts_in(b"\"note\":\"caf\xe9 \\\\\",\"goal\":[NaN,0],\"meaning\":\"NaN\"");
    assert_eq!(thoughts.note, Note::new("caf\u{fffd} \\").meaning("NaN"));

    let marks = format!(r#""marks":[7{}]"#, r#",{"cell":[1,2]}"#.repeat(60));
    let thoughts = thoughts_in(marks.as_bytes());
    assert_eq!(thoughts.note.marks.len(), 49);
    assert_eq!(thoughts.omissions[0].sent, "more than 50 marks");
}

#[test]
fn a_bad_action_is_explained() {
    for (line, expected) in [
        ("", "not a JSON object"),
        (r#"["action",0,"N",null,null,null]"#, "not a JSON object"),
        ("{'type': 'action'}", "key must be a string at column 2"),
        (r#"{"type":"action","minute":0}{}"#, "trailing characters"),
        (r#"{"minute":0}"#, "missing field `type`"),
        (
            r#"{"type":"ready"}"#,
            r#"`type` is "ready" where "action" is due"#,
        ),
        (
            r#"{"type":"turn","minute":0}"#,
            r#"`type` is "turn" where "action" is due"#,
        ),
        (r#"{"type":"action"}"#, "missing field `minute`"),
        (
            r#"{"type":"action","minute":1}"#,
            "`minute` is 1 where 0 is due",
        ),
        (
            r#"{"type":"action","minute":0,"move":"N"}"#,
            "unknown field `move`, expected one of",
        ),
        (
            r#"{"type":"action","minute":0,"step":"N","step":"S"}"#,
            "duplicate field `step`",
        ),
        (
            r#"{"type":"action","minute":0,"step":3}"#,
            "`step`: invalid type: integer",
        ),
        (
            r#"{"type":"action","minute":0,"step":"up"}"#,
            r#"illegal step "up""#,
        ),
        (
            r#"{"type":"action","minute":0,"step":"n"}"#,
            r#"illegal step "n""#,
        ),
        (
            r#"{"type":"action","minute":0,"letter":"AB"}"#,
            r#"illegal letter "AB""#,
        ),
        (
            r#"{"type":"action","minute":0,"letter":"É"}"#,
            r#"illegal letter "É""#,
        ),
        (
            r#"{"type":"action","minute":0,"sleep_until":NaN}"#,
            "not one valid JSON object",
        ),
    ] {
        check_refusal(answer(line.as_bytes(), Motion::CanStep), expected);
    }
    check_refusal(
        answer(
            br#"{"type":"action","minute":0,"step":"N"}"#,
            Motion::UnderWay,
        ),
        "she is under way",
    );
}

/// Parses a player's `hello` message whose `parameters` list holds the given comma-separated JSON
/// objects.
fn hello(parameters: &str) -> Result<Greeting, Flaw> {
    Greeting::read(
        format!(r#"{{"type":"hello","protocol":1,"parameters":[{parameters}]}}"#).as_bytes(),
    )
}

/// Returns the space that [`EVERY_KIND`] declares.
fn every_kind() -> Space {
    Space::new([
        Parameter::real("a", -1e300..=1e300, 2.0)
            .unit("cells")
            .meaning("Reach"),
        Parameter::log_real("b", 0.1..=10.0, 1.0),
        Parameter::integer("c", i64::MIN..=i64::MAX, 40),
        Parameter::boolean("d", true),
        Parameter::choice("e", &["in", "out"], "out"),
    ])
    .unwrap()
}

const EVERY_KIND: &str = r#"
    {"name":"a","kind":"real","low":-1e300,"high":1e300,"default":2,"unit":"cells","meaning":"Reach"},
    {"name":"b","kind":"log_real","low":0.1,"high":10,"default":1},
    {"name":"c","kind":"integer","low":-9223372036854775808,"high":9223372036854775807,"default":40.0},
    {"name":"d","kind":"boolean","default":true},
    {"name":"e","kind":"choice","labels":["in","out"],"default":"out"}"#;

#[test]
fn every_kind_of_parameter_can_be_declared() {
    assert_eq!(
        hello(EVERY_KIND).unwrap().parameters(Rules::Classic),
        &every_kind()
    );

    let written = serde_json::to_string(&every_kind()).unwrap();
    let without_brackets = &written[1..written.len() - 1];
    assert_eq!(hello(without_brackets), hello(EVERY_KIND));
}

#[test]
fn a_rule_set_can_have_its_own_parameters() {
    let line = format!(
        r#"{{"type":"hello","protocol":1,"parameters_by_rules":{{"classic":[{EVERY_KIND}]}}}}"#
    );
    let greeting = Greeting::read(line.as_bytes()).unwrap();
    assert!(greeting.parameters(Rules::Standard).is_empty());
    assert_eq!(greeting.parameters(Rules::Classic), &every_kind());
}

#[test]
fn a_bad_hello_is_explained() {
    for (parameters, expected) in [
        (
            r#"{"name":"a","kind":"float","default":1}"#,
            "`parameters[0].kind`: unknown variant `float`",
        ),
        (
            r#"{"name":"a","kind":"real","min":0,"default":1}"#,
            "unknown field `min`",
        ),
        (
            r#"{"name":"a","kind":"real","low":0,"default":1}"#,
            "`a` needs numbers",
        ),
        (
            r#"{"name":"a","kind":"real","low":2,"high":0,"default":1}"#,
            "low bound is above",
        ),
        (
            r#"{"name":"a","kind":"real","low":0,"high":1e999,"default":1}"#,
            "out of range",
        ),
        (
            r#"{"name":"a","kind":"integer","low":0,"high":2,"default":1.5}"#,
            "`a` needs whole numbers",
        ),
        (
            r#"{"name":"a","kind":"boolean","default":1}"#,
            "`a` needs true or false",
        ),
        (
            r#"{"name":"a","kind":"choice","default":"x"}"#,
            "`a` needs `labels`",
        ),
        (
            r#"{"name":"a b","kind":"boolean","default":true}"#,
            "a name starts with a letter",
        ),
    ] {
        check_refusal(hello(parameters), expected);
    }
    check_refusal(
        hello(&format!(r#"{{"default":{}"#, "[".repeat(100_000))),
        "not one valid JSON object",
    );
    check_refusal(
        Greeting::read(br#"{"type":"hello","protocol":2,"new":1}"#),
        "it speaks protocol 2",
    );
    check_refusal(
        Greeting::read(br#"{"type":"hello","protocol":1,"parameters_by_rules":{"2011":[]}}"#),
        "there is no rule set",
    );
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_dive_message_is_read_back_exactly(
        name: String,
        key: [u8; 32],
        r in 2.001..1e9,
        mantissa in -1e3..1e3,
        exponent in -290..290,
        integer: i64,
    ) {
        let board = Board::new([Species::new(name, 7).dangerous(true)]).unwrap();
        let setting = Setting::new(9, r, 3).unwrap().with_rescue_penalty(5);
        let briefing = Briefing::new(setting, board);
        let mut values = every_kind().defaults();
        values.set("a", &format!("{mantissa}e{exponent}")).unwrap();
        values.set("c", &integer.to_string()).unwrap();
        let seat = Seat::new(2, key);

        let line = write_dive(&briefing, &values, &seat);

        prop_assert!(line.is_ascii());
        let read_back = DiveStart::read(&line, |_| every_kind());
        prop_assert_eq!(read_back, Ok(DiveStart { briefing, values, seat }));
    }
}

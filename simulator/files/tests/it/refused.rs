//! Tests that a wrong or ambiguous board gives an error with the right line and a fix.

use isnork_files::{Format, NamedBoard};

/// Asserts that reading `text` fails on `line`, with a message that contains `words`.
#[track_caller]
pub fn assert_refused(format: Format, text: &str, line: usize, words: &str) {
    let error = format.read(text).map(|_| "a board").unwrap_err();
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!(error.line(), Some(line), "{error}");
}

#[test]
fn mistakes_in_toml_are_refused() {
    for (ending, line, words) in [
        ("count = 1\ndangerus = true", 5, "did you mean `dangerous`?"),
        ("count = [5, 2]", 4, "put the smaller first"),
        ("count = [1, 2, 3]", 4, "a range of two"),
        ("count = [1,", 4, "cut off"),
        ("", 1, "`Eel` has no `count`"),
        ("count = 1\ncount = 2", 5, "already set on line 4"),
        ("count = 1\nmin_count = 1", 5, "not both"),
        ("count = 1,000", 4, "one `key = value`"),
        ("count = -1", 4, "a whole number from 0"),
        ("count = 2.5", 4, "a whole number from 0"),
        ("count = 1\nmoves = maybe", 5, "true or false"),
        ("count = \"1", 4, "close the quotes"),
        ("count: 1", 4, "has no `=`"),
        ("count = 1\n[[specie]]", 5, "did you mean `species`?"),
    ] {
        assert_refused(
            Format::Toml,
            &format!("[[species]]\nname = \"Eel\"\nhappiness = 5\n{ending}"),
            line,
            words,
        );
    }
    assert_refused(
        Format::Toml,
        "\nformat_version = 2\nnovelty = 1",
        2,
        "upgrade",
    );
    assert_refused(Format::Toml, "name = \"Eel\"", 1, "[[species]]");
    assert_refused(Format::Toml, "boards = [\"reef\"]", 1, "this is a suite");
}

#[test]
fn mistakes_in_csv_are_refused() {
    for (row, words) in [
        ("Eel,5,no,no", "cut off"),
        ("Eel, moray,5,no,no,1", "put quotes round"),
        ("\"Eel,5,no,no,1\nCod,5,no,no,1", "never closed"),
        ("Eel,1.000,no,no,1", "decimals or thousands"),
        ("Eel,1000000001,no,no,1", "from 0 to 1000000000"),
        ("Eel,5,no,no,100000", "more than 100000 creatures"),
        ("Total,1,,,1", "a row of totals"),
        ("Eel,,no,no,1", "has no `happiness`"),
        ("\u{1b}[2JEel,5,no,no,1", "control characters"),
    ] {
        assert_refused(
            Format::Csv,
            &format!("name,happiness,dangerous,moves,count\nClam,1,no,no,1\n\n{row}\n"),
            4,
            words,
        );
    }
    assert_refused(
        Format::Csv,
        "Title\nname,happiness,dangerus,count\nEel,5,yes,1\n",
        2,
        "did you mean `dangerous`?",
    );
    assert_refused(
        Format::Csv,
        "name,happiness,min_count\nEel,5,1\n",
        1,
        "no column `max_count`",
    );
    assert_refused(
        Format::Csv,
        "name,happiness,count,Count\nEel,5,1,2\n",
        1,
        "two columns",
    );
    assert_refused(Format::Csv, "Eel,5,no,no,1\n", 1, "no header");
    assert_refused(Format::Csv, "name,happiness,count\n", 1, "no species");
}

#[test]
fn mistakes_in_xml_are_refused() {
    for (field, words) in [
        (
            "<void property=\"hapiness\"><int>5</int></void>",
            "did you mean `happiness`?",
        ),
        (
            "<void property=\"happiness\"><int>lots</int></void>",
            "a whole number",
        ),
        (
            "<void property=\"happiness\">5</void>",
            "outside a value's tags",
        ),
        ("<void property=\"happiness\"/>", "needs one value"),
        (
            "<void property=\"minCount\"><int>2</int></void>",
            "put the smaller first",
        ),
        (
            "<void property=\"name\"><string>&bomb;</string></void>",
            "unknown",
        ),
        ("<void property=\"name\"><string>Eel</void>", "damaged"),
    ] {
        assert_refused(
            Format::Xml,
            &format!(
                "<java>\n<object class=\"isnork.sim.SeaLifePrototype\">\n{field}\n</object></java>"
            ),
            3,
            words,
        );
    }
    assert_refused(
        Format::Xml,
        "<!DOCTYPE java [<!ENTITY a \"b\">]><java/>",
        1,
        "DOCTYPE",
    );
    assert_refused(Format::Xml, "<html/>", 1, "not the simulator's XML");
}

#[test]
fn our_toml_and_xml_are_refused_wherever_they_are_cut() {
    let board = NamedBoard::open("kraken").unwrap().board;
    for format in [Format::Toml, Format::Xml] {
        let text = format.write(&board);
        for end in 0..text.trim_end().len() {
            assert!(format.read(&text[..end]).is_err(), "{}", &text[..end]);
        }
    }
}

#[test]
fn unknown_names_get_a_suggestion() {
    let message = |source: &str| NamedBoard::open(source).unwrap_err().to_string();
    assert!(message("krakken").contains("did you mean `kraken`?"));
    assert!(message("generated:x").contains("generated:7"));
    assert!(message("no/such.csv").contains("`no/such.csv`"));
}

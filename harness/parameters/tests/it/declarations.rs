//! Tests of space files: logarithmic integers, conditions, dotted names and missing defaults.

use isnork_parameters::{Error, Space};

/// Saves `text` as a space file, and loads it.
fn space(text: &str) -> Result<Space, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("space.toml");
    std::fs::write(&path, text).unwrap();
    Space::load(path)
}

/// The space of an imaginary solver. `tabu.size` depends on `tabu.on`, which depends on `search`.
const SOLVER: &str = "
[[parameters]]
name = tabu.size
kind = log_integer
low = 1
high = 10000
active_when = { tabu.on = [true] }

[[parameters]]
name = tabu.on
kind = boolean
active_when = { search = [local, 010] }

[[parameters]]
name = search
kind = choice
labels = [global, local, '010']

[[parameters]]
name = rate
kind = real
low = 1
high = 2";

#[test]
fn a_missing_default_is_the_centre_or_the_first_label() {
    let values = space(SOLVER).unwrap().defaults();
    let texts: Vec<_> = values.iter().map(|(_, value)| value.to_string()).collect();
    assert_eq!(texts, ["100", "false", "global", "1.5"]);
}

#[test]
fn a_parameter_is_active_only_if_the_conditions_of_all_its_ancestors_hold() {
    let space = space(SOLVER).unwrap();
    let active = |text| space.parse(text).unwrap().active().count();
    assert_eq!(active("tabu.on = true"), 2);
    assert_eq!(active("search = local"), 3);
    assert_eq!(active("search = '010'\ntabu.on = true"), 4);
}

#[test]
fn a_dotted_name_is_read_in_every_form_that_toml_has() {
    let space = space(SOLVER).unwrap();
    for text in [
        "tabu.size = 7",
        "\"tabu.size\" = 7",
        "[tabu]\nsize = 7",
        "tabu = { size = 7 }",
    ] {
        let values = space.parse(text).unwrap();
        assert_eq!(values.integer("tabu.size"), 7, "{text}");
        assert_eq!(space.parse(&values.to_toml()).unwrap(), values);
    }
}

#[test]
fn an_invalid_declaration_gets_an_error_with_its_line() {
    for (from, to, message) in [
        ("{ search", "{ serch", "did you mean `search`"),
        ("[local, 010]", "[near]", "cannot be `near`"),
        (
            "{ search = [local, 010]",
            "{ rate = [1]",
            "a switch or a choice",
        ),
        ("{ search = [local, 010]", "{ tabu.on = [true]", "circle"),
        ("{ search = [local, 010] }", "true", "active_when = {"),
        ("low = 1\nhigh = 10000", "low = 0\nhigh = 9", "above 0"),
        ("name = rate", "name = a..b", "single dots"),
    ] {
        let error = space(&SOLVER.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(message) && error.contains("line"), "{error}");
    }
}

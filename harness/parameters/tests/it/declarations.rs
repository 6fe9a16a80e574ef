//! Tests of space files: logarithmic integers, conditions, dotted names and missing defaults.

use isnork_parameters::{Error, Space};

fn space(text: &str) -> Result<Space, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text.replace(';', "\n[[parameters]]\n")).unwrap();
    Space::load(file.path())
}

const SOLVER: &str = ";name = tabu.size\nkind = log_integer\nlow = 1\nhigh = 10000\nactive_when = { tabu.on = [true] }
    ;name = tabu.on\nkind = boolean\nactive_when = { search = [local, 010] }
    ;name = search\nkind = choice\nlabels = [global, local, '010']
    ;name = rate\nkind = real\nlow = 1\nhigh = 2";

#[test]
fn a_missing_default_is_the_centre_or_the_first_label() {
    let values = space(SOLVER).unwrap().defaults();
    let texts = Vec::from_iter(values.iter().map(|(_, value)| value.to_string()));
    assert_eq!(texts, ["100", "false", "global", "1.5"]);
}

#[test]
fn a_parameter_counts_only_where_its_parents_and_theirs_do() {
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
fn a_senseless_declaration_is_named() {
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
        let said = space(&SOLVER.replace(from, to)).unwrap_err().to_string();
        assert!(said.contains(message) && said.contains("line"), "{said}");
    }
}

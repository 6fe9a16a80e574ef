//! Tests of cases, which make a parameter's value depend on the scenario.

use isnork_parameters::{Case, Features, Parameter, Space, StoredValues, Value, Values};

const FILE: &str = r#"
caution = 10
# Murky water.
[[case]]
when = "danger >= 0.4 and r < 5"
caution = 30
talk = no

[[case]]
when = "rules = classic AND r<=3"
caution = 50
"#;

/// The names `when` and `case` are chosen to clash with the keys of the file format.
fn space() -> Space {
    Space::new([
        Parameter::real("caution", 0.0..=100.0, 1.0),
        Parameter::boolean("talk", true),
        Parameter::integer("when", 0..=9, 0),
        Parameter::choice("case", &["upper", "lower"], "upper"),
    ])
    .unwrap()
}

fn scenario(r: f64, classic: f64) -> Features {
    Features::new()
        .with("r", r)
        .with("danger", 0.4)
        .with("classic", classic)
}

/// Returns the values of `caution` and `talk` in the scenario with these features.
fn in_scenario(values: &Values, r: f64, classic: f64) -> (f64, bool) {
    let resolved = values.resolve(&scenario(r, classic));
    assert!(resolved.cases().is_empty());
    (resolved.real("caution"), resolved.boolean("talk"))
}

#[test]
fn every_case_that_holds_applies_in_order() {
    let values = space().parse(FILE).unwrap();
    assert_eq!(in_scenario(&values, 5.0, 1.0), (10.0, true));
    assert_eq!(in_scenario(&values, 3.0, 0.0), (30.0, false));
    assert_eq!(in_scenario(&values, 3.0, 1.0), (50.0, false));
}

#[test]
fn a_later_setting_overrides_the_cases() {
    let mut assigned = space().parse(FILE).unwrap();
    assigned.assign("Caution=7").unwrap();
    assert_eq!(in_scenario(&assigned, 3.0, 1.0), (7.0, false));
    // The second case set only `caution`, so it has been removed.
    assert_eq!(assigned.cases().len(), 1);

    let mut applied = space().parse(FILE).unwrap();
    applied.apply("caution = 7").unwrap();
    assert_eq!(applied, assigned);
}

#[test]
fn cases_survive_files_and_serde_whatever_the_parameters_are_called() {
    let awkward = Case::parse("r > -1e-7")
        .unwrap()
        .with_remark("Two\nlines")
        .with_value("WHEN", Value::Integer(3))
        .with_value("case", Value::Choice("lower".into()));
    let values = space().parse(FILE).unwrap().with_case(awkward).unwrap();
    assert_eq!(values.cases()[0].remark(), Some("Murky water."));

    let text = values.to_toml();
    let table: toml::Table = text.parse().unwrap();
    assert_eq!(table["format_version"].as_integer(), Some(2));
    assert_eq!(space().parse(&text).unwrap(), values);

    let stored = (StoredValues(values), scenario(3.0, 1.0));
    let json = serde_json::to_string(&stored).unwrap();
    assert_eq!(stored, serde_json::from_str(&json).unwrap());
}

#[test]
fn mistakes_name_the_place_and_the_fix() {
    for (text, message) in [
        (
            "\n[[case]]\ntalk = no",
            "line 2: this case has no conditions",
        ),
        (
            "[[case]]\nwhen = 'r < 3 or r > 9'",
            "line 2: cannot read the condition",
        ),
        (
            "[[case]]\nwhen = '3 < r'",
            "compare a feature with a number",
        ),
        ("[[case]]\nwhen = 'r < nan'", "`r < nan`"),
        (
            "[[case]]\nwhen = 'r < 3'\ncaution = 101",
            "line 3: `caution` cannot be",
        ),
    ] {
        let error = space().parse(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }

    let misspelt = space().parse(&FILE.replace("danger", "dagner")).unwrap();
    let error = misspelt.check_features(&scenario(3.0, 0.0)).unwrap_err();
    assert!(
        error.to_string().ends_with("did you mean `danger`?"),
        "{error}"
    );

    assert!(space().defaults().with_case(Case::new([])).is_err());
}

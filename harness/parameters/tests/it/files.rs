//! Tests that parameter files are read in the many forms in which people type and save them.

use std::collections::BTreeMap;

use isnork_parameters::{Parameter, Space, Value};
use isnork_text as text;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn space() -> Space {
    Space::new([
        Parameter::real("radius", -6.0..=6.0, 2.5)
            .unit("cells")
            .meaning("Two\nlines."),
        Parameter::log_real("rate", 1e-9..=1e20, 1.0),
        Parameter::integer("margin", 0..=6000, 10),
        Parameter::boolean("talk", true),
        Parameter::choice("route", &["spiral", "café", "a \"#\" \\ b"], "spiral"),
    ])
    .unwrap()
}

#[test]
fn typed_forms_read_as_the_clean_file() {
    let clean = space()
        .parse("margin = 1040\ntalk = false\nroute = \"café\"")
        .unwrap();
    assert_eq!(
        clean.assignments(),
        ["margin=1040", "talk=false", "route=café"]
    );
    for typed in [
        "\u{feff}margin=1040.0\r\n\r\ntalk=No\r\nroute=café",
        "[parameters]\n  Margin = 1_040 # why\n\"talk\" = 0\nroute = 'café'",
        "format_version = 1\nmargin = \"1040\"\ntalk = FALSE\nroute = “Café”",
        "format_version = 1\nmargin = 1040\nformat_version = 1\ntalk = no\nroute = café",
        "margin' = 1040\ntalk = no”\nroute = ”café”",
        "parameters = {margin = 0x410, talk = FALSCH, 'route' = \"\"\"\ncaf\\u00e9\"\"\"}",
        "params.margin = 1040\nparams.talk = false\n[params]\nformat_version = 1\nroute =\u{a0}'café'",
    ] {
        assert_eq!(space().parse(typed).unwrap(), clean, "{typed}");
    }
}

#[test]
fn encodings_decode_alike() {
    let units = || "\u{feff}a = é\r\n".encode_utf16();
    let little_endian: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    let windows_1252 = b"a = \xe9\r";
    let utf8_with_mark = "\u{feff}a = é\n".as_bytes();
    // Skipping two bytes of UTF-16 leaves out the byte-order mark.
    for bytes in [
        &little_endian[..],
        &little_endian[2..],
        &big_endian,
        &big_endian[2..],
        windows_1252,
        utf8_with_mark,
    ] {
        assert_eq!(text::decode(bytes).unwrap(), "a = é\n");
    }

    let truncated = &little_endian[..little_endian.len() - 1];
    assert!(text::decode(truncated).is_err());
    // These bytes start a ZIP archive, such as an Excel workbook.
    assert!(text::decode(b"PK\x03\x04\0\0").is_err());
    assert!(text::decode(&vec![b' '; (16 << 20) + 1]).is_err());
}

#[test]
fn mistakes_name_the_line_and_the_fix() {
    let nested = format!("radius = {}", "[".repeat(10_000));
    for (text, message) in [
        (
            "\nradus = 1",
            "line 2: there is no parameter `radus`; did you mean `radius`?",
        ),
        ("radius = 7", "it takes a number from -6 to 6"),
        ("radius = nan", "`radius` cannot be"),
        ("radius = 2,5", "`radius` cannot be `2,5`"),
        ("margin = 1.5", "a whole number from 0 to 6000"),
        (
            "talk = yes\ntalk = no",
            "line 2: `talk` is already set on line 1",
        ),
        ("route = \"spi", "close the quotes"),
        ("margin =", "give a value"),
        ("margin: 3", "`key = value`"),
        ("format_version = 3", "upgrade"),
        ("radius = [1]", "give one number"),
        (&nested, "nested too deeply"),
    ] {
        let error = space().parse(text).unwrap_err().to_string();
        assert!(error.contains(message) && error.len() < 200, "{error}");
    }
}

#[test]
fn a_written_file_that_is_cut_off_is_refused() {
    let whole = space().defaults().to_toml();
    let first_line_end = whole.find('\n').unwrap();
    for end in (first_line_end..whole.len() - 1).filter(|&end| whole.is_char_boundary(end)) {
        let error = space().parse(&whole[..end]).unwrap_err().to_string();
        assert!(error.contains("cut off"), "{error}");
    }
}

#[test]
fn wrong_declarations_are_refused() {
    for wrong in [
        vec![Parameter::real("a", 0.0..=1.0, 2.0)],
        vec![Parameter::real("a", 0.0..=f64::INFINITY, 2.0)],
        vec![Parameter::log_real("a", 0.0..=1.0, 0.5)],
        vec![Parameter::choice("a", &["x", "X"], "x")],
        vec![Parameter::choice("a", &[], "x")],
        vec![Parameter::boolean("a b", true)],
        vec![Parameter::boolean("a", true), Parameter::boolean("A", true)],
    ] {
        assert!(Space::new(wrong.clone()).is_err(), "{wrong:?}");
    }
}

#[test]
fn a_bare_label_may_have_punctuation() {
    let space = Space::new([Parameter::choice("x", &["a", "a,b=[c]"], "a")]).unwrap();
    assert_eq!(
        space.parse("x = a,b=[c] # why").unwrap().choice("x"),
        "a,b=[c]"
    );
}

#[test]
fn a_space_is_read_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("space.toml");
    let load = |text: &str| {
        std::fs::write(&path, text).unwrap();
        Space::load(&path).map_err(|error| error.to_string())
    };

    let serialized = toml::to_string(&BTreeMap::from([("parameters", space())])).unwrap();
    assert_eq!(load(&serialized), Ok(space()));

    for (ending, message) in [
        (
            "kind = reel",
            "line 4: there is no kind `reel`; did you mean `real`?",
        ),
        ("kind = real\nlow = 0", "line 1: this table has no `high`"),
        (
            "kind = integer\nlow = 0\nhigh = 3",
            "line 1: parameter `x` is declared wrongly",
        ),
        (
            "kind = choice\nlabels = [a]",
            "line 3: `default` is `5`; list it under `labels`",
        ),
    ] {
        let error = load(&format!("[[parameters]]\nname = x\ndefault = 5\n{ending}")).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn new_defaults_replace_the_old() {
    let values = space().parse("margin = 3").unwrap();
    let tuned = space().with_defaults(&values).defaults();
    assert_eq!((tuned.integer("margin"), tuned.real("radius")), (3, 2.5));
    assert!(tuned.assignments().is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn written_files_are_toml_and_read_back_exactly(radius in -6.0..6.0, power in -8.0..19.0) {
        let mut values = space().defaults();
        values.set_value("radius", Value::Real(radius)).unwrap();
        values.set_value("rate", Value::Real(10f64.powf(power))).unwrap();
        values.set("route", "a \"#\" \\ b").unwrap();
        let text = values.to_toml();
        prop_assert_eq!(text.parse::<toml::Table>().unwrap()["radius"].as_float(), Some(radius));
        prop_assert_eq!(space().parse(&text).unwrap(), values);
    }
}

//! Tests of `isnork board`.

use serde_json::json;

use crate::support::Folder;

#[test]
fn show_prints_the_agreed_json() {
    let folder = Folder::with_files(&[(
        "sea.toml",
        "[[species]]\nname = 'Eel'\nhappiness = 50\nmoves = true\ncount = [2, 5]\n",
    )]);
    let eel = json!({"name": "Eel", "happiness": 50, "dangerous": false, "moves": true, "min_count": 2, "max_count": 5});
    assert_eq!(
        folder.json("board show sea.toml"),
        json!({"species": [eel]})
    );
    let text = folder.run("board show sea.toml").stdout;
    assert!(text.contains("a ceiling of 75 to 87.5"));
}

#[test]
fn a_board_survives_every_conversion() {
    let folder = Folder::new();
    for files in ["reef a.CSV", "a.CSV b.xml", "b.xml new/c.toml"] {
        folder.run(&format!("board convert {files}"));
    }
    assert_eq!(
        folder.json("board show new/c.toml"),
        folder.json("board show reef")
    );

    let notes = folder.run("board convert whale b.xml").stderr;
    assert!(notes.contains("Replaced b.xml"));
}

#[test]
fn a_generated_board_is_the_one_that_its_name_gives() {
    let text = Folder::new().run("board generate --seed 7").stdout;
    let folder = Folder::with_files(&[("seven.toml", &text)]);
    assert_eq!(
        folder.json("board show seven.toml"),
        folder.json("board show generated:7")
    );
    assert_ne!(
        folder.json("board show seven.toml"),
        folder.json("board show generated:8")
    );
}

#[test]
fn every_listed_board_can_be_dived() {
    let folder = Folder::new();
    let list = folder.run("board list").stdout;
    assert_eq!(list.lines().count(), 1 + 8, "a heading and 8 boards");

    for row in list.lines().skip(1) {
        let name = row.split(' ').next().unwrap();
        let dive = folder.json(&format!("dive --strategy idle --board {name}"));
        assert!(dive["ceiling"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn repeated_names_warn_on_stderr_only() {
    let folder = Folder::with_files(&[("twins.csv", "name,happiness,count\nEel,1,1\nEel,2,1\n")]);
    let board = folder.json("board show twins.csv");
    assert_eq!(board["species"].as_array().unwrap().len(), 2);

    let warning = folder.run("board show twins.csv").stderr;
    assert!(warning.starts_with("warning: twins.csv, line 3:"));
}

#[test]
fn the_editor_starts_from_a_board_or_from_nothing() {
    let folder = Folder::new();
    folder.run("board edit kraken --no-open");
    folder.run("board edit --no-open --out empty.html");
    assert!(folder.read("board-editor.html").contains("Barnacle"));
    assert!(!folder.read("empty.html").contains("Barnacle"));
}

//! Tests that the many ways in which people type and save a board all give the same board.

use creatures::{Board, Species};
use isnork_files::{Format, NamedBoard};

/// The tidy CSV form of [`board`].
const CSV: &str = "name,happiness,dangerous,moves,min_count,max_count\nMérou,40,true,false,2,5\nClam,3,false,true,7,7\n";

/// Returns the board that most files in these tests describe.
fn board() -> Board {
    Board::new([
        Species::new("Mérou", 40).dangerous(true).count(2, 5),
        Species::new("Clam", 3).moves(true).count(7, 7),
    ])
    .unwrap()
}

/// Saves `bytes` under the name `file`, asserts that the file opens as [`board`], and returns the
/// warnings.
#[track_caller]
fn open_as_board(file: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), bytes).unwrap();
    let named =
        NamedBoard::open(folder.path().join(file)).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(named.board, board());
    assert_eq!(named.name, "sea");
    named.warnings.iter().map(ToString::to_string).collect()
}

#[test]
fn any_encoding_line_end_and_extension_is_accepted() {
    for format in Format::ALL {
        let text = format.write(&board());
        let file = format!("sea.{}", format.extension());

        // Windows programs write a byte-order mark and CRLF line ends.
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let units = || from_windows.encode_utf16();
        let little_endian: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big_endian: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        let latin_1: Vec<u8> = text.chars().map(|c| c as u8).collect();
        open_as_board(&file, &from_windows);
        open_as_board(&file, little_endian);
        open_as_board(&file, big_endian);
        open_as_board(&file, latin_1);

        open_as_board(&format!("sea.{}", format.extension().to_uppercase()), &text);
        open_as_board("sea.txt", &text);
    }
}

#[test]
fn csv_from_spreadsheets_is_accepted() {
    for text in [
        &CSV.replace(',', ";"),
        &CSV.replace(',', "\t"),
        &CSV.replace(',', " , "),
        &CSV.replace('\n', ",,\n,,,\n\n"),
        &format!("sep=,\nMy sea; a name, and happiness\n\n{CSV}# a remark\n"),
        "Max Count;Name;Moves?;HAPPINESS;min-count;Dangerous\n5;Mérou;no;40,0;2;Yes\n7.0;\"Clam\";1;3.0;7;\n",
        "name;happiness;dangerous;moves;count\nMérou;40;WAHR;FALSCH;2 to 5\nClam;3;faux;VRAI;7\n",
        "name,happiness,dangerous,moves,count\nMérou,40,x,,2-5\nClam,3,,X,7 – 7\n",
        "name,happiness,dangerous,moves,count,min_count,max_count\nMérou,40,TRUE,0,,2,5\nClam,3,n,y,7,,\n",
    ] {
        assert_eq!(open_as_board("sea.csv", text), [""; 0]);
    }
}

#[test]
fn hand_typed_toml_is_accepted() {
    for text in [
        "[[Species]]\nName\u{a0}=\u{a0}\"Mérou\"\nHappiness = 40.0\ndangerous = yes # ouch\ncount = [\n 2,\n 5,\n]\n[[species]]\nname = “Clam”\nhappiness = '3'\nmoves = TRUE\ncount = 0x7\n",
        "[species]\nname = '''\nMérou'''\nhappiness = 4e1\ndangerous = x\ncount = 2 to 5\n[species]\nname = Clam\nhappiness = +3\nmoves = true\nmin count = 7\n'max_count' = 7\n",
        "species = [{name = \"M\\u00e9rou\", happiness = 4_0, dangerous = 1, min_count = 2, max_count = 5},\n{name = Clam, happiness = 3, moves = true, count = [7, 7]}]",
    ] {
        assert_eq!(open_as_board("sea.toml", text), [""; 0]);
    }
}

#[test]
fn xml_leaves_out_defaults_and_has_other_properties() {
    let text = r#"<java><!-- a remark --><object class="isnork.sim.SeaLifePrototype">
        <void property="speed"><int>5</int></void>
        <void property="color"><object class="java.awt.Color"><int>30</int></object></void>
        <void property="name"><string>R&#38;D <![CDATA[<eel>]]></string></void>
    </object></java>"#;
    let expected = Species::new("R&D <eel>", 0).moves(true).count(0, 0);
    assert_eq!(Format::Xml.read(text).unwrap().0.species(), [expected]);
}

#[test]
fn xml_may_leave_a_name_empty_or_refer_to_an_earlier_object() {
    let text = r#"<java>
        <object class="isnork.sim.SeaLifePrototype" id="First">
            <void property="filename"><string id="Eel">Eel</string></void>
            <void property="name"><string></string></void>
        </object>
        <object class="isnork.sim.SeaLifePrototype">
            <void property="name"><object idref="Eel"/></void>
        </object>
        <object idref="First"/>
    </java>"#;
    let names = ["Species 1", "Eel", "Species 3"];
    let expected = names.map(|name| Species::new(name, 0).count(0, 0));
    assert_eq!(Format::Xml.read(text).unwrap().0.species(), expected);
    let dangling = text.replace("id=\"First", "id=\"Other");
    crate::refused::assert_refused(
        Format::Xml,
        &dangling,
        9,
        "nothing above has the id `First`",
    );
}

#[test]
fn a_hash_in_a_bare_name_is_never_dropped_in_silence() {
    for (typed, name, warning_count) in [
        ("Fish #2", "Fish #2", 1),
        ("C#", "C#", 1),
        ("Fish # a rare one", "Fish", 1),
        ("'Fish' #2", "Fish", 0),
    ] {
        let text = format!("[[species]]\nname = {typed}\nhappiness = 1\ncount = 1 #2\n");
        let (board, warnings) = Format::Toml.read(&text).unwrap();
        assert_eq!(&*board.species()[0].name, name);
        assert_eq!(warnings.len(), warning_count, "{typed}");
    }
}

#[test]
fn a_column_of_notes_needs_no_other_columns() {
    let text = "name,happiness,count,notes\nEel,1,1,shy\n";
    let (board, warnings) = Format::Csv.read(text).unwrap();
    assert_eq!(board.species(), [Species::new("Eel", 1)]);
    assert!(
        warnings[0]
            .to_string()
            .contains("`notes` is ignored; there is no column `dangerous`")
    );
}

#[test]
fn thousands_separators_are_accepted_if_they_cannot_be_decimal_points() {
    let (board, _) = Format::Csv
        .read("name;happiness;count\nPearl;1.250.000;12 500\n")
        .unwrap();
    assert_eq!(
        board.species(),
        [Species::new("Pearl", 1_250_000).count(12_500, 12_500)]
    );
}

#[test]
fn doubtful_input_is_read_with_a_warning() {
    let warnings = open_as_board("sea.csv", CSV.trim_end());
    assert!(warnings[0].contains("line 3: the file ends in a number"));

    let warnings = open_as_board("sea.csv", CSV.replace("max_count", "max_count,notes"));
    assert!(warnings[0].contains("`notes` is ignored"));

    let (board, warnings) = Format::Csv
        .read("name,happiness,count\nEel,1,1\nEel,2,1\n")
        .unwrap();
    assert_eq!(
        board.species(),
        [Species::new("Eel", 1), Species::new("Eel", 2)]
    );
    assert!(
        warnings[0]
            .to_string()
            .starts_with("line 3: the name `Eel` is repeated from line 2")
    );
}

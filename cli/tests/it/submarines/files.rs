//! Tests of `encode` and `decode`.

use super::Shell;

const DECODED: &str =
    "    0.00  311003133202  turn 1, submarine 2 CONN: POSITION, heading 3 (west), cell 63 (0,0)
    1.30  323101000022  turn 2, submarine 6 TORPEDO: DETONATION, cell 0 (0,-6)
    2.60  300120000012  timekeeper: SYNC, turn 0
";

#[test]
fn decode_prints_what_encode_wrote() {
    let shell = Shell::new();
    for options in ["", "--sample-rate 11025 --noise -3"] {
        assert_eq!(
            shell.run(&format!(
                "encode 1,2,conn,3,63 2,6,2,1,0 300120000012 {options}"
            )),
            DECODED
        );
        assert_eq!(shell.run("decode frames.wav"), DECODED);
    }
    assert_eq!(
        shell.run_with_input("decode -", shell.read("frames.wav")),
        DECODED
    );
}

#[test]
fn a_file_cut_short_gives_its_whole_frames_and_a_warning() {
    let shell = Shell::new();
    shell.run("encode 311003133202 323101000022 --sample-rate 8000");
    shell.write("cut.wav", &shell.read("frames.wav")[..30_001]);
    let output = shell.command("decode cut.wav").output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout).trim_end(),
        DECODED.lines().next().unwrap()
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains("cut.wav is cut short"));
}

#[test]
fn bad_frames_and_files_are_refused_by_cause() {
    let shell = Shell::new();
    shell.write("song.wav", "OggS and the rest");
    for (arguments, cause) in [
        ("decode song.wav", "song.wav: this is Ogg"),
        ("decode absent.wav", "cannot read absent.wav"),
        ("encode 311003133203", "checksum"),
        ("encode 1,8,conn,3,63", "from 0 to 7"),
        ("encode 1,2,cook,3,63", "conn, sonar and torpedo"),
        ("encode out.wav 311003133202", "--out out.wav"),
        ("encode 311003133202 --sample-rate 4000", "8000 to 96000"),
    ] {
        shell.assert_refused(arguments, cause);
    }
}

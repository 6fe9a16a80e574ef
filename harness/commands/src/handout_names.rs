//! Names the folder of each entry's handout after the entry's label.

use std::collections::{HashMap, HashSet};

use isnork_runs::file_stem;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The length in bytes of the longest label that is used unchanged as a folder's name.
const MAX_LABEL_BYTES: usize = 80;
/// The most characters that a derived name takes from its label.
const MAX_READABLE_CHARACTERS: usize = 40;

/// Returns a folder name for each of `labels`, in the same order. The names differ even on a file
/// system that ignores letter case, or the way in which an accent is encoded.
///
/// A name is the label itself if that is a portable file name, and no other label could be mistaken
/// for it. Otherwise the name is [derived](derived_name) from the label.
pub(crate) fn folder_names(labels: &[&str]) -> Vec<String> {
    let mut look_alikes = HashMap::<String, usize>::new();
    for label in labels {
        *look_alikes.entry(folded(label)).or_default() += 1;
    }
    let (plain, mut others): (Vec<&str>, Vec<&str>) = labels
        .iter()
        .partition(|label| is_portable(label) && look_alikes[&folded(label)] == 1);

    // The labels come in ranked order, which must not decide who gets a name that two of them want.
    others.sort_unstable();
    let mut taken: HashSet<String> = plain.iter().map(|label| folded(label)).collect();
    let mut derived = HashMap::new();
    for label in others {
        let mut name = derived_name(label);
        while !taken.insert(folded(&name)) {
            name.push('_');
        }
        derived.insert(label, name);
    }

    labels
        .iter()
        .map(|&label| derived.remove(label).unwrap_or_else(|| label.to_owned()))
        .collect()
}

/// Returns the form in which the most lenient file systems compare a name.
fn folded(name: &str) -> String {
    name.to_lowercase().to_uppercase().nfd().collect()
}

/// Returns whether `character` is a letter or digit of any script, or an accent that follows one.
/// Names from a Mac often have their accents as separate characters.
fn is_part_of_word(character: char) -> bool {
    character.is_alphanumeric() || is_combining_mark(character)
}

/// Returns whether `label` is a valid folder name on Linux, macOS and Windows.
fn is_portable(label: &str) -> bool {
    label.len() <= MAX_LABEL_BYTES
        && label.starts_with(char::is_alphanumeric)
        && !label.ends_with(['.', ' '])
        && !is_windows_device(label)
        && label
            .chars()
            .all(|character| is_part_of_word(character) || " .-_+&'()".contains(character))
}

/// Returns whether Windows reserves the name for a device, as it does `aux` and `COM1.txt`.
fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    matches!(
        stem.trim_end().to_ascii_uppercase().as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    )
}

/// Returns the label's words joined by hyphens, and a hash that tells similar labels apart.
fn derived_name(label: &str) -> String {
    let words: Vec<&str> = label
        .split(|character| !is_part_of_word(character))
        .filter(|word| !word.is_empty())
        .collect();
    let readable: String = words
        .join("-")
        .nfc()
        .take(MAX_READABLE_CHARACTERS)
        .collect();

    // The entry's replays have the same hash in their names.
    let replay_stem = file_stem(label);
    let hash = replay_stem.rsplit('_').next().unwrap_or_default();
    format!("{readable}_{hash}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_in_any_script_can_be_recognised() {
        let unchanged = [
            "Équipe 1",
            "Zoe\u{308} & Jose\u{301}",
            "珊瑚队",
            "दल संख्या 3",
        ];
        assert_eq!(folder_names(&unchanged), unchanged);

        for (label, start) in [
            ("Müller, José", "Müller-José_"),
            ("L’e\u{301}quipe #2", "L-équipe-2_"),
            ("Команда: Риф", "Команда-Риф_"),
            ("aux", "aux_"),
        ] {
            let name = folder_names(&[label]).remove(0);
            assert!(name.starts_with(start), "{name}");
        }
        assert!(folder_names(&[&"𠮷".repeat(200)])[0].len() < 255);
    }

    #[test]
    fn each_label_gets_a_folder_of_its_own_inside_the_handouts() {
        let imitation = derived_name("a/b");
        let mut labels = vec![
            "../up",
            "/up",
            "a/b",
            &imitation,
            "a\\b",
            "..",
            "Ab",
            "aB",
            "é",
            "e\u{301}",
            "Straße",
            "STRASSE",
            "kind:./run",
        ];
        let mut names = folder_names(&labels);
        for name in &names {
            assert!(!name.contains(['/', '\\', '.', ':']), "{name}");
        }
        let distinct: HashSet<String> = names.iter().map(|name| folded(name)).collect();
        assert_eq!(distinct.len(), labels.len());

        labels.reverse();
        names.reverse();
        assert_eq!(folder_names(&labels), names);
    }
}

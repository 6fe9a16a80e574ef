//! Finds the Python players in a submission: programs that speak the protocol, and classes that the
//! `isnork` package can play.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use isnork_tournament::shell_quote;
use regex::Regex;

use super::files::{self, as_argument, parent, stem};
use super::imports::{Imports, Unit};
use super::{EntryPoint, pattern, words};
use crate::help::python;

/// The text after `import` or `from`, with any list in parentheses.
static IMPORT: LazyLock<Regex> = pattern!(r"(?m)^[ \t]*(?:import|from)\b([^(#\n]*(?:\([^)]*\))?)");
static RELATIVE_IMPORT: LazyLock<Regex> = pattern!(r"(?m)^[ \t]*from +\.");
static READS_STDIN: LazyLock<Regex> =
    pattern!(r"\bsys\.stdin\b|\bimport\b.*\bstdin\b|\binput\(|\b(?:open|fdopen|read)\(0\b");
/// The answer to a `dive` message, which every program that speaks the protocol must contain.
static SAYS_READY: LazyLock<Regex> = pattern!(r#"["']ready\\?["']"#);
static CALLS_SERVE: LazyLock<Regex> =
    pattern!(r"\bisnork\.serve\(|\bfrom isnork import\b.*\bserve\b");
/// Code that starts the program when the file is run.
static STARTS_ITSELF: LazyLock<Regex> = pattern!(r#"(?m)^if\b.*["']__main__["']|^main\("#);
static USES_ANOTHER_MAIN: LazyLock<Regex> = pattern!(r"\w\.main\(|\bimport\b.*\bmain\b");
/// The first line of a class, or of a method `act`.
static CLASS_OR_ACT: LazyLock<Regex> = pattern!(r"(?m)^class +(\w+)|^[ \t]+def +act *\(");
/// A string that could be the relative path of a data file.
static QUOTED_FILE: LazyLock<Regex> = pattern!(r#"["'](\w[\w ./-]*\.\w+)["']"#);

/// A Python source file.
struct Module {
    file: PathBuf,
    /// The name by which the module is imported.
    name: [String; 1],
    text: String,
}

impl Unit for Module {
    fn file(&self) -> &Path {
        &self.file
    }

    fn defined_names(&self) -> &[String] {
        &self.name
    }

    fn used_names(&self) -> BTreeSet<&str> {
        IMPORT
            .captures_iter(&self.text)
            .filter_map(|found| found.get(1))
            .flat_map(|names| words(names.as_str()))
            .collect()
    }
}

impl Module {
    fn read(folder: &Path, file: &Path) -> Option<Self> {
        let name = match stem(file).as_str() {
            "__init__" => stem(parent(file)),
            name => name.to_owned(),
        };
        Some(Self {
            file: file.to_owned(),
            name: [name],
            text: files::read_text(&folder.join(file))?,
        })
    }

    /// Returns whether the module itself waits for the host's messages.
    fn listens(&self) -> bool {
        READS_STDIN.is_match(&self.text) || CALLS_SERVE.is_match(&self.text)
    }

    /// Returns whether the module has the name of a test, and is no player in spite of that name.
    fn is_test(&self) -> bool {
        let [name] = &self.name;
        let has_test_name = name
            .split('_')
            .any(|word| ["test", "tests", "conftest"].contains(&word));
        has_test_name && !self.listens()
    }

    /// Returns the class to play: `Snorkeler`, or else the last class that has a method `act`.
    fn strategy_class(&self) -> Option<&str> {
        let mut current = None;
        let mut classes = Vec::new();
        for found in CLASS_OR_ACT.captures_iter(&self.text) {
            match found.get(1) {
                Some(name) => current = Some(name.as_str()),
                None => classes.extend(current),
            }
        }
        classes.into_iter().max_by_key(|&name| name == "Snorkeler")
    }
}

/// Returns the Python players among `paths`, which are the files in `folder`.
pub(super) fn entry_points(folder: &Path, paths: &[PathBuf]) -> Vec<EntryPoint> {
    let modules: Vec<Module> = paths
        .iter()
        .filter(|path| files::has_extension(path, "py"))
        .filter_map(|path| Module::read(folder, path))
        .filter(|module| !module.is_test())
        .collect();
    let imports = Imports::new(&modules);
    let closures: Vec<Vec<usize>> = (0..modules.len())
        .map(|index| imports.closure(index))
        .collect();
    let code_of = |index: usize| -> Vec<&Module> {
        let members = closures[index].iter();
        members.map(|&member| &modules[member]).collect()
    };

    let imported: HashSet<usize> = closures
        .iter()
        .flat_map(|closure| &closure[1..])
        .copied()
        .collect();
    let is_runnable = |index: usize| {
        let is_library = imported.contains(&index) && !STARTS_ITSELF.is_match(&modules[index].text);
        !is_library && speaks_protocol(&code_of(index))
    };

    let mut found = Vec::new();
    // The modules that belong to a player which has been found, and so are no players themselves.
    let mut parts = HashSet::<usize>::new();
    for (index, module) in modules.iter().enumerate() {
        // A script that only borrows from a player, say to plot its parameters, is no player.
        let is_tool = !module.listens()
            && !USES_ANOTHER_MAIN.is_match(&module.text)
            && closures[index][1..].iter().any(|&used| is_runnable(used));
        if is_runnable(index) && !is_tool {
            found.push(program(folder, &code_of(index)));
            parts.extend(&closures[index]);
        }
    }

    for (index, module) in modules.iter().enumerate() {
        if module.strategy_class().is_some() {
            parts.extend(&closures[index][1..]);
        }
    }
    for (index, module) in modules.iter().enumerate() {
        if let Some(class) = module.strategy_class()
            && !parts.contains(&index)
        {
            found.push(served_class(folder, &code_of(index), class));
        }
    }
    found
}

fn speaks_protocol(code: &[&Module]) -> bool {
    let contains = |pattern: &Regex| code.iter().any(|module| pattern.is_match(&module.text));
    contains(&CALLS_SERVE) || (contains(&READS_STDIN) && contains(&SAYS_READY))
}

/// Returns the entry point that runs the first module of `code`. The other modules are its imports.
fn program(folder: &Path, code: &[&Module]) -> EntryPoint {
    let module = code[0];
    let (working_folder, arguments) = match top_package(folder, module) {
        Some(package) => {
            let working_folder = parent(package);
            let path = within(working_folder, &module.file).with_extension("");
            let name = files::with_slashes(&path).replace('/', ".");
            (working_folder, format!("-m {}", shell_quote(&name)))
        }
        None => {
            let working_folder = data_folder(folder, code);
            let script = within(working_folder, &module.file);
            (working_folder, as_argument(script))
        }
    };
    entry_point(module, working_folder, &arguments)
}

/// Returns the entry point that plays a class of the first module of `code`. The name `python:FILE`
/// alone would load the class into isnork's own process, where it cannot be confined.
fn served_class(folder: &Path, code: &[&Module], class: &str) -> EntryPoint {
    let module = code[0];
    let working_folder = data_folder(folder, code);
    let file = files::with_slashes(within(working_folder, &module.file));
    let name = format!("python:{file}:{class}");
    let arguments = format!("-m isnork serve-player --strategy {}", shell_quote(&name));
    entry_point(module, working_folder, &arguments)
}

fn entry_point(module: &Module, working_folder: &Path, arguments: &str) -> EntryPoint {
    EntryPoint {
        file: module.file.clone(),
        class: None,
        code: module.text.clone(),
        strategy: format!("exec:{} {arguments}", python!()),
        working_folder: working_folder.to_owned(),
    }
}

/// Returns the outermost package of a module that imports from its own package. Python can run such a
/// module only with `-m`, from the folder above that package.
fn top_package<'a>(folder: &Path, module: &'a Module) -> Option<&'a Path> {
    let own_folder = parent(&module.file);
    let imported = module.used_names();
    let has_relative_import = RELATIVE_IMPORT.is_match(&module.text);

    let is_package = |candidate: &&Path| {
        let name = stem(candidate);
        // In `reef/main.py`, `import reef` means `reef/reef.py` if there is such a file.
        let beside = folder.join(own_folder).join(&name);
        let is_shadowed = beside.is_dir() || beside.with_extension("py").is_file();
        let is_named = imported.contains(name.as_str()) && !is_shadowed;
        let is_marked =
            *candidate == own_folder || folder.join(candidate).join("__init__.py").is_file();
        is_named || (has_relative_import && is_marked)
    };
    let ancestors = own_folder.ancestors();
    ancestors
        .filter(|ancestor| !ancestor.as_os_str().is_empty())
        .filter(is_package)
        .last()
}

/// Returns the folder from which the player finds the most of the data files that its `code` names.
/// That is the submission's own folder, unless a folder on the way to the player does better.
fn data_folder<'a>(folder: &Path, code: &[&'a Module]) -> &'a Path {
    let data_files: HashSet<&str> = code
        .iter()
        .flat_map(|module| QUOTED_FILE.captures_iter(&module.text))
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .filter(|name| !files::is_code(Path::new(name)))
        .collect();
    let found_from = |candidate: &Path| {
        let is_there = |name: &&&str| folder.join(candidate).join(name).is_file();
        data_files.iter().filter(is_there).count()
    };

    let candidates = parent(&code[0].file).ancestors();
    candidates
        .min_by_key(|candidate| (Reverse(found_from(candidate)), candidate.iter().count()))
        .unwrap_or(Path::new(""))
}

/// Returns `file` as seen from `folder`, which is one of its ancestors.
fn within<'a>(folder: &Path, file: &'a Path) -> &'a Path {
    file.strip_prefix(folder).unwrap_or(file)
}

//! Finds the Java players in a submission: the course's players, and programs that speak the protocol.
//! Either kind may come as sources, as class files or in a jar.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cafebabe::{ClassAccessFlags, ParseOptions};
use isnork_bridge::CoursePlayer;
use isnork_tournament::shell_quote;
use regex::{Captures, Regex};
use zip::ZipArchive;

use super::files::{self, as_argument, has_extension, parent, with_slashes};
use super::imports::{Imports, Unit};
use super::{EntryPoint, pattern, words};

/// The class that every course player extends.
const PLAYER: &str = "isnork.sim.Player";
/// The start of the names of the classes in the course's simulator, which teams often hand in too.
const SIMULATOR: &str = "isnork.sim.";
/// The separator in a Java class path.
const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// A literal or a comment. Literals are matched so that a `//` inside one starts no comment.
static LITERAL_OR_COMMENT: LazyLock<Regex> =
    pattern!(r#"("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|//.*|(?s:/\*.*?\*/)"#);
/// The declaration of a type, with its modifiers, its name and any superclass.
static DECLARATION: LazyLock<Regex> = pattern!(
    r"((?:\w+\s+)*)\b(?:class|interface|enum|record)\s+([\w$]+)\s*(?:<[^{]*?>\s*)?(?:extends\s+([\w$.]+))?"
);
static MAIN_METHOD: LazyLock<Regex> = pattern!(r"\bvoid\s+main\s*\(");

/// The form in which a class was handed in.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Source,
    ClassFile,
    InJar,
}

/// A top-level Java class.
struct Class {
    /// The source, the class file or the jar.
    file: PathBuf,
    form: Form,
    /// The full name, such as `isnork.g1.MyPlayer`.
    name: String,
    /// The simple names of all the types that the file declares.
    declared: Vec<String>,
    /// The superclass, as far as the file spells out its name.
    superclass: Option<String>,
    is_abstract: bool,
    has_main: bool,
    /// The source without its comments, or the bytes of the class read as text.
    text: String,
}

impl Unit for Class {
    fn file(&self) -> &Path {
        &self.file
    }

    fn defined_names(&self) -> &[String] {
        &self.declared
    }

    fn used_names(&self) -> BTreeSet<&str> {
        words(&self.text).collect()
    }
}

impl Class {
    fn from_source(folder: &Path, file: &Path) -> Option<Self> {
        let source = files::read_text(&folder.join(file))?;
        let name = CoursePlayer::class_of_source(file, &source)?;
        let keep_literal = |found: &Captures| {
            let literal = found.get(1).map(|literal| literal.as_str());
            literal.unwrap_or(" ").to_owned()
        };
        let text = LITERAL_OR_COMMENT.replace_all(&source, keep_literal);

        let declarations: Vec<Captures> = DECLARATION.captures_iter(&text).collect();
        let own = declarations
            .iter()
            .find(|found| &found[2] == simple_name(&name));
        Some(Self {
            file: file.to_owned(),
            form: Form::Source,
            declared: declarations.iter().map(|found| found[2].into()).collect(),
            superclass: own.and_then(|own| Some(own.get(3)?.as_str().to_owned())),
            is_abstract: own.is_some_and(|own| words(&own[1]).any(|word| word == "abstract")),
            has_main: MAIN_METHOD.is_match(&text),
            text: text.to_string(),
            name,
        })
    }

    fn from_bytes(file: &Path, form: Form, bytes: &[u8]) -> Option<Self> {
        let mut options = ParseOptions::default();
        let class =
            cafebabe::parse_class_with_options(bytes, options.parse_bytecode(false)).ok()?;
        let name = class.this_class.replace('/', ".");
        if name.contains('$') {
            return None;
        }
        Some(Self {
            file: file.to_owned(),
            form,
            declared: vec![simple_name(&name).to_owned()],
            superclass: class
                .super_class
                .as_ref()
                .map(|name| name.replace('/', ".")),
            is_abstract: class.access_flags.contains(ClassAccessFlags::ABSTRACT),
            has_main: class.methods.iter().any(|method| method.name == "main"),
            text: String::from_utf8_lossy(bytes).into_owned(),
            name,
        })
    }

    /// Returns whether the class itself, and not one of its superclasses, extends the course's Player.
    fn extends_player(&self) -> bool {
        match self.superclass.as_deref() {
            Some("Player") => self.text.contains(SIMULATOR),
            superclass => superclass == Some(PLAYER),
        }
    }

    /// Returns whether the class has the words of the two answers that every protocol player gives.
    fn speaks_protocol(&self) -> bool {
        self.text.contains("hello") && self.text.contains("ready")
    }
}

fn simple_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Returns the Java players among `paths`, which are the files in `folder`.
pub(super) fn entry_points(folder: &Path, paths: &[PathBuf]) -> Vec<EntryPoint> {
    let classes = read_classes(folder, paths);
    let imports = Imports::new(&classes);
    let jars: Vec<&PathBuf> = paths
        .iter()
        .filter(|path| has_extension(path, "jar"))
        .collect();

    let mut found = Vec::new();
    for (index, class) in classes.iter().enumerate() {
        let strategy = if is_course_player(index, &classes, &imports) {
            let path = course_path(class, &classes);
            format!("course:{} {}", class.name, as_argument(path))
        } else if class.has_main && !class.name.ends_with("Test") {
            let closure = imports.closure(index).into_iter();
            let code: Vec<&Class> = closure.map(|used| &classes[used]).collect();
            if !code.iter().any(|used| used.speaks_protocol()) {
                continue;
            }
            format!("exec:{}", command(&code, &jars))
        } else {
            continue;
        };
        found.push(EntryPoint {
            file: class.file.clone(),
            class: Some(class.name.clone()),
            code: class.text.clone(),
            strategy,
            working_folder: PathBuf::new(),
        });
    }
    found
}

/// Reads the classes in a submission. A compiled class is left out if it also comes in a form that
/// isnork prefers: a source comes before a class file, and a class file before a jar.
fn read_classes(folder: &Path, paths: &[PathBuf]) -> Vec<Class> {
    let with_extension = |extension| {
        paths
            .iter()
            .filter(move |path| has_extension(path, extension))
    };
    let sources: Vec<Class> = with_extension("java")
        .filter_map(|file| Class::from_source(folder, file))
        .collect();
    let class_files: Vec<Class> = with_extension("class")
        .filter_map(|file| {
            let bytes = files::read_bytes(File::open(folder.join(file)).ok()?)?;
            Class::from_bytes(file, Form::ClassFile, &bytes)
        })
        .collect();
    let in_jars: Vec<Class> = with_extension("jar")
        .filter_map(|jar| read_jar(folder, jar))
        .flatten()
        .collect();

    let mut classes: Vec<Class> = Vec::new();
    for mut group in [sources, class_files, in_jars] {
        let known: HashSet<&str> = classes.iter().map(|class| class.name.as_str()).collect();
        group.retain(|class| !class.name.starts_with(SIMULATOR) && !known.contains(&*class.name));
        classes.extend(group);
    }
    classes
}

/// Returns the classes in a jar, or `None` if the jar cannot be opened.
fn read_jar(folder: &Path, jar: &Path) -> Option<Vec<Class>> {
    let file = File::open(folder.join(jar)).ok()?;
    let mut archive = ZipArchive::new(BufReader::new(file)).ok()?;
    let mut classes = Vec::new();
    for index in 0..archive.len() {
        if let Ok(member) = archive.by_index(index)
            && member.name().ends_with(".class")
            && let Some(bytes) = files::read_bytes(member)
        {
            classes.extend(Class::from_bytes(jar, Form::InJar, &bytes));
        }
    }
    Some(classes)
}

/// Returns whether a class can be played, and extends the course's Player through any number of steps.
fn is_course_player(index: usize, classes: &[Class], imports: &Imports<Class>) -> bool {
    let superclass_of = |&index: &usize| {
        let name = simple_name(classes[index].superclass.as_deref()?);
        imports.resolve(name, index)
    };
    // The limit ends a cycle of classes that extend each other.
    let mut lineage = std::iter::successors(Some(index), superclass_of).take(classes.len());
    !classes[index].is_abstract && lineage.any(|ancestor| classes[ancestor].extends_player())
}

/// Returns the `PATH` of `course:CLASS PATH`: the widest folder that holds this copy of the class and
/// no other. That is the whole submission, with all its libraries, unless there are several copies.
fn course_path<'a>(class: &'a Class, classes: &[Class]) -> &'a Path {
    let other_copies: Vec<&Class> = classes
        .iter()
        .filter(|other| other.name == class.name && other.file != class.file)
        .collect();
    let narrowest = if class.form == Form::InJar {
        &class.file
    } else {
        parent(&class.file)
    };
    narrowest
        .ancestors()
        .take_while(|path| !other_copies.iter().any(|copy| copy.file.starts_with(path)))
        .last()
        .unwrap_or(narrowest)
}

/// Returns the command that runs the first class of `code`. The other classes are those that it uses.
fn command(code: &[&Class], jars: &[&PathBuf]) -> String {
    let main = code[0];
    let mut class_path: Vec<String> = jars.iter().map(|jar| with_slashes(jar)).collect();
    if main.form != Form::Source {
        if main.form == Form::ClassFile {
            let root = main.file.ancestors().nth(main.name.split('.').count());
            let root = root.filter(|root| !root.as_os_str().is_empty());
            class_path.insert(0, with_slashes(root.unwrap_or(Path::new("."))));
        } else {
            // Another jar may hold an older copy of the player.
            class_path.sort_by_key(|jar| *jar != with_slashes(&main.file));
        }
        let class_path = class_path.join(SEPARATOR);
        return format!(
            "java -cp {} {}",
            shell_quote(&class_path),
            shell_quote(&main.name)
        );
    }

    let sources: Vec<String> = code
        .iter()
        .filter(|class| class.form == Form::Source)
        .map(|class| as_argument(&class.file))
        .collect();
    // Before version 22, `java` compiles only the one source that it is given. A shell can compile
    // the others first, but Windows has none.
    if sources.len() > 1 && cfg!(unix) {
        class_path.insert(0, ".".to_owned());
        let libraries = shell_quote(&class_path.join(SEPARATOR)).into_owned();
        let script = format!(
            "classes=$(mktemp -d) && javac -encoding UTF-8 -cp {libraries} -d \"$classes\" \"$@\" \
             && exec java -cp \"$classes\":{libraries} {}",
            shell_quote(&main.name)
        );
        return format!("sh -c {} sh {}", shell_quote(&script), sources.join(" "));
    }

    if class_path.is_empty() {
        format!("java {}", sources[0])
    } else {
        let class_path = class_path.join(SEPARATOR);
        format!("java -cp {} {}", shell_quote(&class_path), sources[0])
    }
}

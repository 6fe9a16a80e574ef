//! The Java sources that replace the course's simulator. They are embedded in this crate.

use super::CourseError;
use super::compiler::{Build, Source};
use crate::StartError;
use std::path::PathBuf;

/// Embeds the named files from `java/`, which all belong to one package, as an array of [`Source`].
macro_rules! embed {
    ($package:literal: $($name:ident),* $(,)?) => {
        [$(source(
            $package,
            stringify!($name),
            include_str!(concat!("java/", stringify!($name), ".java")),
        )),*]
    };
}

/// Returns the embedded Java sources that replace the course's simulator: the types that players
/// use, the host that plays dives, the tool that makes fields tunable, and stubs such as a silent
/// log4j.
pub(super) fn sources() -> Vec<Source> {
    let mut sources = Vec::new();

    // The types that players are written against.
    sources.extend(embed!("isnork.sim":
        GameConfig, GameEngine, GameObject, Observation, Player, SeaLife, SeaLifePrototype,
        iSnorkMessage,
    ));
    sources.extend(embed!("org.apache.log4j": Level, Logger, PropertyConfigurator));

    // The host that plays dives.
    sources.extend(embed!("isnork.sim": Host, HostedClasses, HostedDive, HostedJson, HostedValues));

    // The classes that make a dive repeat from its seed.
    sources.extend(embed!("isnork.sim":
        HostedChance, HostedClassFile, HostedClockSeeds, HostedGenerators, HostedInstruction,
        HostedLoader, HostedObject, HostedSeeding,
    ));

    // The tool that makes fields tunable.
    sources.extend(embed!("isnork.sim":
        HostedConstants, HostedFields, HostedRefusals, HostedRewriter, HostedSources,
    ));

    // Some players import these classes without using them, so the classes only have to exist.
    sources.extend([
        placeholder("isnork.sim", "GameController", ""),
        placeholder("isnork.sim.ui", "GUI", ""),
        placeholder(
            "com.sun.xml.internal.bind.v2.runtime.unmarshaller",
            "XsiNilLoader",
            "public static class Array {}",
        ),
    ]);

    // Java 6 had these annotations. The course's simulator never acted on them.
    for name in ["PostConstruct", "PreDestroy"] {
        let text = format!("package javax.annotation; public @interface {name} {{}}");
        sources.push(source("javax.annotation", name, &text));
    }
    sources
}

/// Compiles the simulator's [`sources`], and returns the folder of the classes.
pub(super) fn compile(sources: Vec<Source>) -> Result<PathBuf, StartError> {
    let mut build = Build {
        sources,
        ..Build::default()
    };
    build.select_targets(|_| true);

    build.compile().map_err(|error| match error {
        // These sources are known to be valid Java 17, so the JDK is at fault.
        StartError::Course(CourseError::Compile(messages)) => CourseError::OldJdk(messages).into(),
        other => other,
    })
}

fn source(package: &str, name: &str, text: &str) -> Source {
    Source {
        class: format!("{package}.{name}"),
        origin: name.into(),
        text: text.to_owned(),
    }
}

/// Returns the source of a public class that contains only `body`.
fn placeholder(package: &str, name: &str, body: &str) -> Source {
    let text = format!("package {package}; public class {name} {{ {body} }}");
    source(package, name, &text)
}

//! The errors of compiling and loading a course player.

use std::io;
use std::path::PathBuf;

/// Why a [`CoursePlayer`](crate::CoursePlayer) cannot be compiled, tuned or started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CourseError {
    /// The strategy's name lacks the class or the path, or the class name is not valid Java.
    #[error(
        "give a class and then a folder or jar, in quotes together, as in \"course:isnork.g1.MyPlayer src\""
    )]
    Form,
    /// This file or folder cannot be read.
    #[error("cannot read `{}`: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// The player's path leads to a file that is not a jar.
    #[error("`{}` is neither a folder nor a jar; give the folder that holds the player", .0.display())]
    NoFolder(PathBuf),
    /// The named program, `java` or `javac`, is not on the `PATH`.
    #[error("`{0}` is not on the PATH; the course's players need a JDK, version 17 or later")]
    NoJdk(String),
    /// A JVM failed before it ran any code, usually for lack of threads or memory. The string holds
    /// the JVM's own message.
    #[error("this machine cannot start a JVM, which says: {0}")]
    NoJvm(String),
    /// The compiled classes cannot be written to this cache folder.
    #[error("cannot write to the cache `{}`: {}", .0.display(), .1)]
    Cache(PathBuf, io::Error),
    /// The JDK cannot compile isnork's own Java sources, most likely because it is too old. The
    /// string holds javac's messages.
    #[error("the course's players need a JDK, version 17 or later, and this one says:\n{0}")]
    OldJdk(String),
    /// The player's sources do not compile. The string holds javac's messages.
    #[error("it does not compile:\n{0}")]
    Compile(String),
    /// The class is missing, or cannot be used as a player. The string gives the reason.
    #[error("its class cannot be loaded: {0}")]
    Load(String),
    /// Two files define the player's class, so it is unclear which one to play.
    #[error("its class is in both `{}` and `{}`; remove one, or give the folder of the one to play", .0.display(), .1.display())]
    Twice(PathBuf, PathBuf),
    /// The player's sandbox does not allow it to read the path that holds its code.
    #[error("`{}` is not a folder of its own, so it may not read it; give it one, or add `allow = [\"PATH\"]` to its roster entry", .0.display())]
    Denied(PathBuf),
    /// A Java field that the parameter space names cannot be tuned. The string names the field and
    /// the reason.
    #[error("{0}")]
    Field(String),
    /// None of the parameters to be tuned matches a Java field of this player, so they may be meant
    /// for another player. This error is also used for a player without sources. The string is the
    /// message.
    #[error("{0}")]
    NoField(String),
}

//! Tells from a strategy's name what kind of player it is.

/// The kind of player that a strategy's name selects with a prefix such as `exec:`. A variant holds
/// the text that follows the prefix.
///
/// ```
/// use isnork_lab::PlayerKind;
///
/// assert_eq!(PlayerKind::of("pod"), PlayerKind::Registered);
/// assert_eq!(PlayerKind::of("exec:./run --fast"), PlayerKind::Exec { command: "./run --fast" });
/// assert_eq!(
///     PlayerKind::of("python:mine.py:Diver"),
///     PlayerKind::Loaded { loader: "python", source: "mine.py:Diver" }
/// );
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerKind<'a> {
    /// A name without a colon: a built-in strategy, or one that was added to the
    /// [`Registry`](crate::Registry).
    Registered,
    /// `exec:COMMAND`: a program that speaks the players' protocol.
    Exec {
        /// The command that starts the program.
        command: &'a str,
    },
    /// `course:CLASS PATH`: a Java class that was written for the course's simulator.
    Course {
        /// The class's name, and the path at which its code is.
        class_and_path: &'a str,
    },
    /// Any other `LOADER:SOURCE`, such as `python:FILE:CLASS`. The registry's
    /// [loader](crate::Registry::with_loader) loads such a player into this process.
    Loaded {
        /// The word before the first colon.
        loader: &'a str,
        /// The rest of the name, which tells the loader where the code is.
        source: &'a str,
    },
}

impl<'a> PlayerKind<'a> {
    /// Parses a strategy's name.
    pub fn of(name: &'a str) -> Self {
        match name.split_once(':') {
            None => Self::Registered,
            Some(("exec", command)) => Self::Exec { command },
            Some(("course", class_and_path)) => Self::Course { class_and_path },
            Some((loader, source)) => Self::Loaded { loader, source },
        }
    }

    /// Returns whether the player is a program that runs in a process of its own.
    pub fn is_program(self) -> bool {
        matches!(self, Self::Exec { .. } | Self::Course { .. })
    }

    /// Returns whether the player is a Java class that was written for the course's simulator.
    pub fn is_course(self) -> bool {
        matches!(self, Self::Course { .. })
    }
}

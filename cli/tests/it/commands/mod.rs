//! Tests of iSnork's commands that need no shell, and so run on every operating system.

mod board;
mod dive;
mod experiments;
mod library;
mod usability;

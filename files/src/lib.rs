//! Board, suite and trace files for iSnork, and the built-in boards.

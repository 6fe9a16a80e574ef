//! Species, boards and the creatures' walk for iSnork.

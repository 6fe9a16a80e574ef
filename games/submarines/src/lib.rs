//! A submarine hunt played over audio tones.

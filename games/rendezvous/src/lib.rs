//! The rendezvous game: Friends who pool what they know.

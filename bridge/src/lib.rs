//! iSnork players in other processes.

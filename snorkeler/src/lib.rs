//! The trait that an iSnork strategy implements.

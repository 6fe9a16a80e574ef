//! The iSnork replay page and board editor.

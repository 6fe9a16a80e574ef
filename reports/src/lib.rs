//! Self-contained HTML reports of tournaments and tuning.

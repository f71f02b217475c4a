//! What the host may not do, which no manifest lists.
//!
//! These run when a call is instantiated: in `cargo build`, not `cargo check`.

use crate::descriptor::{ComponentDesc, QueryDesc};
use crate::limits;
use crate::rules::{self, FlatTerm};
use crate::words::{self, Text};

/// Panics if the query writes an indexed component.
#[track_caller]
pub const fn verify_host_query(query: &QueryDesc<'_>) {
    let room = &mut [FlatTerm::UNUSED; limits::MEMBERS];
    if let Some(flat) = query.flatten(room)
        && let Some(component) = rules::written_index(&flat)
    {
        verify_host_write(component);
    }
}

/// Panics if the component is indexed.
#[track_caller]
pub const fn verify_host_write(component: &ComponentDesc<'_>) {
    if component.indexing.is_indexed() {
        let mut text = Text::new();
        words::host_writes_indexed(&mut text, component.ty.name);
        text.fail_unless_empty();
    }
}

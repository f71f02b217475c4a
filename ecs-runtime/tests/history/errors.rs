//! What an error offers beside its text.

use std::error::Error as _;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};

use ecs_runtime::history::{Error, History};
use ecs_runtime::prelude::*;

use crate::space::{self, Space};
use crate::support::scratch;

fn cause(error: &Error) -> Option<io::ErrorKind> {
    Some(error.source()?.downcast_ref::<io::Error>()?.kind())
}

#[test]
fn the_source_of_an_io_error_is_that_error() {
    let folder = scratch();
    let missing = folder.path().join("missing");
    let not_found = Some(io::ErrorKind::NotFound);
    assert_eq!(
        cause(&World::<Space>::load(&missing).unwrap_err()),
        not_found
    );
    assert_eq!(
        cause(&History::<Space>::open(&missing).unwrap_err()),
        not_found
    );
    let too_small = space::new().save_to(&mut [0; 4][..]).unwrap_err();
    assert_eq!(cause(&too_small), Some(io::ErrorKind::WriteZero));

    // A folder opens as a file, and fails when it is read.
    assert!(cause(&World::<Space>::load(folder.path()).unwrap_err()).is_some());
    let damaged = World::<Space>::load_from(&b"hello"[..]).unwrap_err();
    assert!(damaged.source().is_none());
}

const _: () = {
    const fn crosses_threads_and_panics<T: Send + Sync + UnwindSafe + RefUnwindSafe>() {}
    crosses_threads_and_panics::<Error>();
};

//! The committed files of format version 1 open for good. They are never written again; a new
//! version gets a folder of its own, made by running this test with `BLESS=1`.

use std::path::Path;

use ecs_runtime::history::History;
use ecs_runtime::prelude::*;

use crate::space::{self, Ship, Space, assert_continues};

#[test]
fn version_1_opens() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/history/version-1");
    let record = |mut history| {
        space::record(&mut history, &mut space::at(16), 4);
        history
    };
    if std::env::var_os("BLESS").is_some() && !sample.exists() {
        record(History::to_folder(sample.join("history")).unwrap())
            .flush()
            .unwrap();
        space::at(20).save(sample.join("space.save")).unwrap();
    }

    assert_continues(World::load(sample.join("space.save")).unwrap(), 20, 100);
    let history = History::<Space>::open(sample.join("history")).unwrap();
    assert_continues(history.restore(18).unwrap(), 18, 100);
    let today = record(History::in_memory().unwrap());
    assert_eq!(
        history.batches::<dyn Ship>(..).unwrap(),
        today.batches::<dyn Ship>(..).unwrap()
    );
}

//! In a web page, saves go to the browser's storage. `web/page.js` is the other half of this file.

#![allow(unsafe_code, reason = "it calls JavaScript")]

use std::process::ExitCode;

use defence::waves::Waves;
use defence::{Defence, Session, script};
use ecs_runtime::prelude::*;

use crate::window::{self, Platform};

// SAFETY: `web/page.js` defines each with this signature, and touches only the bytes it is given.
#[link(wasm_import_module = "env")]
unsafe extern "C" {
    safe fn page_scripted_ticks() -> u32;
    fn page_announce(text: *const u8, length: usize);
    fn page_save(bytes: *const u8, length: usize) -> bool;
    /// Copies as much of the save as fits, and gives its whole length.
    fn page_load(buffer: *mut u8, capacity: usize) -> usize;
}

pub fn main() -> ExitCode {
    let mut session = Session::new(Waves::default());
    match page_scripted_ticks() {
        0 => window::open(session, Page),
        ticks => {
            let report = script::play(&mut session, script::PLAN, ticks.into());
            Page.announce(&report.unwrap_or_else(|error| format!("error: {error}")));
        }
    }
    ExitCode::SUCCESS
}

struct Page;

impl Platform for Page {
    fn save(&self, world: &World<Defence>) -> SystemResult {
        let mut bytes = Vec::new();
        world.save_to(&mut bytes)?;
        // SAFETY: the pointer and the length are those of one vector.
        let is_stored = unsafe { page_save(bytes.as_ptr(), bytes.len()) };
        Ok(is_stored.then_some(()).ok_or("the browser's storage is full or turned off")?)
    }

    fn load(&self) -> SystemResult<World<Defence>> {
        // SAFETY: the pointer and the length are those of one slice.
        let fill = |buffer: &mut [u8]| unsafe { page_load(buffer.as_mut_ptr(), buffer.len()) };
        let mut bytes = vec![0; fill(&mut [])];
        if fill(&mut bytes) == 0 {
            return Err("there is no save yet".into());
        }
        Ok(World::load_from(&bytes[..])?)
    }

    fn announce(&self, text: &str) {
        // SAFETY: the pointer and the length are those of one string.
        unsafe { page_announce(text.as_ptr(), text.len()) }
    }
}

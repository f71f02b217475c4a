//! Whether what is given to a `convert` or a `spawn` meets the contract.
//!
//! In a `convert`, a requirement may be met by the handle, by the bundle or by both, and trait
//! bounds cannot say "or both". So this runs when the call is instantiated: in `cargo build`, not
//! `cargo check`.

use crate::descriptor::{ArchetypeDesc, Terms};
use crate::limits;
use crate::rules::{FlatTerm, Key, TermKind};
use crate::words::{self, Text};

/// An erased handle has no contract to go by, and is checked at run time.
#[track_caller]
pub const fn verify_conversion(
    from: Option<&ArchetypeDesc<'_>>,
    to: Option<&ArchetypeDesc<'_>>,
    bundle: Terms<'_>,
) {
    let (Some(from), Some(to)) = (from, to) else {
        return;
    };
    let (mut text, mut room) = (Text::new(), ROOM);
    let given = components(bundle, &mut room);
    each!(member in to.flat.members => {
        let key = member.component;
        // Of a generic type, `flat` keeps one instantiation, which may not be the required one.
        if member.required
            && !from.flat.requires(key)
            && !is_sure(given, key)
            && let Some(member) = to.requirement(key)
            && !(member.component.ty.is_generic && from.flat.declares(key))
        {
            words::unmet_conversion(text.begin(), from.ty.name, to.ty.name, member.component.ty.name);
        }
    });
    text.fail_unless_empty();
}

/// Trait bounds have shown this already. It is checked again from the descriptor, which is what the
/// table is made from, because a gap in the proof would leave a row uninitialised.
pub const fn verify_spawn(archetype: Option<&ArchetypeDesc<'_>>, bundle: Terms<'_>) {
    let Some(archetype) = archetype else { return };
    let mut room = ROOM;
    let given = components(bundle, &mut room);
    each!(member in archetype.flat.members => assert!(
        !member.required || is_sure(given, member.component),
        "a required component is not given"
    ));
}

const ROOM: [FlatTerm<'_>; limits::MEMBERS] = [FlatTerm::UNUSED; limits::MEMBERS];

const fn components<'r, 'a>(data: Terms<'a>, room: &'r mut [FlatTerm<'a>]) -> &'r [FlatTerm<'r>] {
    let flat = data.unbound().flatten(room);
    flat.expect("this gives more components than an archetype can have")
        .terms
}

/// Whether the bundle gives the component itself, and not an `Option` of it.
const fn is_sure(given: &[FlatTerm<'_>], component: Key) -> bool {
    each!(term in given => {
        if term.component.ty.key == component && matches!(term.kind, TermKind::Write) {
            return true;
        }
    });
    false
}

//! Whether what is given to a `convert` or a `spawn` meets the contract.
//!
//! In a `convert`, a requirement may be met by the handle, by the bundle or by both, and trait
//! bounds cannot say "or both". So this runs when the call is instantiated: in `cargo build`, not
//! `cargo check`.

use super::each;
use super::flatten::declaration;
use super::text::Text;
use crate::descriptor::{ArchetypeDesc, Terms};
use crate::rules::TermKind;

/// An erased handle has no contract to go by, and is checked at run time.
#[track_caller]
pub(crate) const fn verify_conversion(
    from: Option<&ArchetypeDesc>,
    to: Option<&ArchetypeDesc>,
    given: &Terms,
) {
    let (Some(from), Some(to)) = (from, to) else {
        return;
    };
    let mut text = Text::new();
    each!(member in to.shape.members => {
        let key = member.component;
        // Of a generic type, the shape keeps one instantiation, which may not be the required one.
        if member.required
            && !from.shape.requires(key)
            && !gives(given, key)
            && let Some((_, member)) = declaration(to.ty.name, to.members, to.parents, key, true)
            && !(member.component.ty.vague && from.shape.declares(key))
        {
            let (from, to, component) = (from.ty.name, to.ty.name, member.component.ty.name);
            text.begin(&["converting a `", from, "` to a `", to, "` needs a `", component, "`: `", to]);
            text.say(&["` requires it, and `", from, "` does not"]);
            text.say(&["\nhelp: add a `", component, "` to the components given to `convert`"]);
        }
    });
    text.fail_unless_empty();
}

/// Trait bounds have shown this already. It is checked again from the descriptor, which is what the
/// table is made from, because a gap in the proof would leave a row uninitialised.
pub(crate) const fn verify_spawn(archetype: Option<&ArchetypeDesc>, given: &Terms) {
    let Some(archetype) = archetype else { return };
    each!(member in archetype.shape.members => assert!(
        !member.required || gives(given, member.component),
        "a required component is not given"
    ));
}

const fn gives(given: &Terms, key: u64) -> bool {
    match *given {
        Terms::One(TermKind::Write, component) => return component.ty.key == key,
        Terms::All(list) => each!(terms in list => if gives(terms, key) {
            return true;
        }),
        _ => {}
    }
    false
}

//! Whether what is given to a `convert` or a `spawn` meets the contract.
//!
//! In a `convert`, a requirement may be met by the handle, by the bundle or by both, and trait
//! bounds cannot say "or both". So this runs when the call is instantiated: in `cargo build`, not
//! `cargo check`.

use crate::descriptor::{ArchetypeDesc, Terms};
use crate::limits;
use crate::rules::{FlatMember, FlatTerm, Key, MemberKind, TermKind};
use crate::words::{self, Text};

/// An erased handle has no contract to go by, and is checked at run time.
#[track_caller]
pub const fn verify_conversion<'a>(
    from: Option<&ArchetypeDesc<'_>>,
    to: Option<&'a ArchetypeDesc<'a>>,
    bundle: Terms<'_>,
) {
    let Some(to) = to else { return };
    let (mut text, mut room) = (Text::new(), ROOM);
    let given = components(bundle, &mut room);
    if to.flat.has_states {
        verify_states(&mut text, from, to, given);
    }
    let Some(from) = from else {
        return text.fail_unless_empty();
    };
    each!(member in to.flat.members => {
        let key = member.component;
        // Of a generic type, `flat` keeps one instantiation, which may not be the required one.
        if matches!(member.kind, MemberKind::Required)
            && !from.flat.requires(key)
            && !is_sure(given, key)
            && let Some((_, member)) = to.declaration(member)
            && !(member.component.ty.is_generic && from.flat.declares(key))
        {
            words::unmet_conversion(text.begin(), from.ty.name, to.ty.name, member.component.ty.name);
        }
    });
    text.fail_unless_empty();
}

/// Reports each group of `to` that would get two states, or might get none.
const fn verify_states<'a>(
    text: &mut Text,
    from: Option<&ArchetypeDesc<'_>>,
    to: &'a ArchetypeDesc<'a>,
    given: &[FlatTerm<'_>],
) {
    each!(member, later in to.flat.members => {
        // Each group is looked at once, at its last member.
        if let MemberKind::State(group) = member.kind
            && !has_group(later, group)
            && let Some((_, declared)) = to.declaration(member)
        {
            let (mut first, mut has_sure) = (None, false);
            each!(term in given => if is_state_of(term, group, to.flat.members) {
                has_sure |= matches!(term.kind, TermKind::Write);
                let ty = &term.component.ty;
                match first {
                    _ if ty.is_generic => {}
                    None => first = Some(ty.name),
                    Some(first) => words::two_states_given(text.begin(), declared.one_of, [first, ty.name]),
                }
            });
            if let Some(from) = from && !has_sure && !has_group(from.flat.members, group) {
                words::no_state_given(text.begin(), from.ty.name, to, member);
            }
        }
    });
}

/// Whether the keys alone show that a bundle has one state of each group, given that trait bounds
/// have shown it to have at least one.
pub const fn has_one_state_each(archetype: Option<&ArchetypeDesc<'_>>, bundle: Terms<'_>) -> bool {
    let Some(ArchetypeDesc { flat, .. }) = archetype else {
        return true;
    };
    if !flat.has_states {
        return true;
    }
    let mut room = ROOM;
    let given = components(bundle, &mut room);
    each!(member, later in flat.members => if let MemberKind::State(group) = member.kind && !has_group(later, group) {
        let (mut named, mut sure) = (0, 0);
        each!(term in given => if is_state_of(term, group, flat.members) {
            named += 1;
            sure += matches!(term.kind, TermKind::Write) as usize;
        });
        if named != 1 || sure != 1 {
            return false;
        }
    });
    true
}

const fn is_state_of(term: &FlatTerm<'_>, group: Key, members: &[FlatMember]) -> bool {
    each!(member in members => {
        if member.component == term.component.ty.key && member.kind.is(MemberKind::State(group)) {
            return true;
        }
    });
    false
}

const fn has_group(members: &[FlatMember], group: Key) -> bool {
    each!(member in members => if member.kind.is(MemberKind::State(group)) {
        return true;
    });
    false
}

/// Trait bounds have shown this already. It is checked again from the descriptor, which is what the
/// table is made from, because a gap in the proof would leave a row uninitialised.
pub const fn verify_spawn(archetype: Option<&ArchetypeDesc<'_>>, bundle: Terms<'_>) {
    let Some(archetype) = archetype else { return };
    let mut room = ROOM;
    let given = components(bundle, &mut room);
    each!(member in archetype.flat.members => assert!(
        !matches!(member.kind, MemberKind::Required) || is_sure(given, member.component),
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

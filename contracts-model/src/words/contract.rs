//! The mistakes in a contract, and in what the host does with one.

use super::HELP;
use super::text::{Text, same, say};
use crate::descriptor::{ArchetypeDesc, PackedDesc};
use crate::rules::FlatMember;

/// How one archetype's own trait declares a component.
#[derive(Clone, Copy)]
pub(crate) struct Way<'a> {
    pub owner: &'a str,
    pub required: bool,
    /// Empty unless it is a state.
    pub one_of: &'a str,
}

pub(crate) const fn declared_two_ways(
    text: &mut Text,
    archetype: &str,
    component: &str,
    [first, second]: [Way<'_>; 2],
) {
    say!(text, "`{}` has `{}` ", archetype, component);
    // The state, or else the required one, is named first.
    let is_in_order = !first.one_of.is_empty() || (second.one_of.is_empty() && first.required);
    let [first, second] = if is_in_order {
        [first, second]
    } else {
        [second, first]
    };
    if first.one_of.is_empty() {
        say!(
            text,
            "both as required and as optional\nnote: `{}` requires it, ",
            first.owner
        );
        say!(
            text,
            "but a handle of `{}` could remove it{}",
            second.owner,
            HELP
        );
        return say!(
            text,
            "return `&{}` in both places, or `Option<&{}>` in both",
            component,
            component
        );
    }
    if same(first.owner, second.owner) && same(first.one_of, second.one_of) {
        return say!(
            text,
            "twice as a state of `{}`{}remove one of the two",
            first.one_of,
            HELP
        );
    }
    say!(
        text,
        "both as a state of `{}` (in `{}`) and ",
        first.one_of,
        first.owner
    );
    match second.one_of.is_empty() {
        true if second.required => say!(text, "as required"),
        true => say!(text, "as a plain optional"),
        false => say!(text, "as a state of `{}`", second.one_of),
    }
    say!(
        text,
        " (in `{}`){}remove one of the two: a state is declared once, and heirs inherit it",
        second.owner,
        HELP
    );
}

pub(crate) const fn group_extended(text: &mut Text, archetype: &str, ancestor: &str, group: &str) {
    say!(
        text,
        "`{}` inherits the group `{}` from `{}`, and cannot declare it again",
        archetype,
        group,
        ancestor
    );
    say!(
        text,
        "{}declare all its states in `{}` only, or give this group another name",
        HELP,
        ancestor
    );
}

pub(crate) const fn packed_twice(
    text: &mut Text,
    archetype: &str,
    [first, second]: [PackedDesc<'_>; 2],
) {
    say!(
        text,
        "invalid_contract: `{}` has two `#[packed]` members: ",
        archetype
    );
    say!(text, "`{}::{}` and ", first.owner.1, first.member.accessor);
    say!(
        text,
        "`{}::{}`{}",
        second.owner.1,
        second.member.accessor,
        HELP
    );
    let group = first.member.one_of;
    if first.owner.0 == second.owner.0 && !group.is_empty() && same(group, second.member.one_of) {
        say!(
            text,
            "remove one of the two attributes: on any state, it packs all of `{}`",
            group
        );
    } else {
        say!(
            text,
            "remove one of the two attributes: rows can be sorted by only one optional or group"
        );
    }
}

pub(crate) const fn relation_as_state(text: &mut Text, relation: &str, group: &str) {
    say!(
        text,
        "the relation `{}` cannot be a state of `{}`: ",
        relation,
        group
    );
    say!(
        text,
        "when its target went, the entity would be left with no state{}",
        HELP
    );
    say!(
        text,
        "make it a plain optional beside a state, or give it `relation(cascade)`"
    );
}

pub(crate) const fn unmet_conversion(text: &mut Text, from: &str, to: &str, component: &str) {
    say!(
        text,
        "converting from `{}` to `{}` needs `{}`: ",
        from,
        to,
        component
    );
    say!(text, "`{}` requires it, and `{}` does not", to, from);
    say!(
        text,
        "{}add `{}` to the components given to `convert`",
        HELP,
        component
    );
}

pub(crate) const fn two_states_given(text: &mut Text, group: &str, [first, second]: [&str; 2]) {
    say!(
        text,
        "`{}` and `{}` are both given, and both are states of `{}`",
        first,
        second,
        group
    );
    say!(
        text,
        "{}give only one: an entity is in exactly one state of a group",
        HELP
    );
}

/// `state` is any member of the group.
pub(crate) const fn no_state_given<'a>(
    text: &mut Text,
    from: &str,
    to: &'a ArchetypeDesc<'a>,
    state: &FlatMember,
) {
    let group = to.declaration(state).expect("it is a member").1.one_of;
    say!(
        text,
        "converting from `{}` to `{}` needs a state of `{}`, ",
        from,
        to.ty.name,
        group
    );
    say!(text, "a group that `{}` does not have{}add ", from, HELP);
    let mut joint = "";
    each!(member in to.flat.members => if member.kind.is(state.kind) && let Some((_, declared)) = to.declaration(member) {
        say!(text, "{}`{}`", joint, declared.component.ty.name);
        joint = " or ";
    });
    say!(
        text,
        " to the components given to `convert`, as a plain value"
    );
}

pub(crate) const fn host_writes_indexed(text: &mut Text, component: &str) {
    say!(text, "conflicting_access: this code");
    writes_indexed(text, component);
    insert_instead(text, "world", component);
}

/// Completes a sentence whose subject is the writer.
pub(super) const fn writes_indexed(text: &mut Text, component: &str) {
    say!(
        text,
        " writes the indexed component `{}` in place, which would leave its lookups stale",
        component
    );
}

pub(super) const fn insert_instead(text: &mut Text, receiver: &str, component: &str) {
    say!(
        text,
        "{}read it as `&{}`, and give it a new value with `{}.insert(entity, ..)`",
        HELP,
        component,
        receiver
    );
}

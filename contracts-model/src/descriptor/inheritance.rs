//! An archetype's inheritance, flattened where it is declared.

use super::{ArchetypeDesc, MemberDesc, TypeDesc};
use crate::limits;
use crate::rules::{FlatMember, Key};
use crate::words::{self, Text};

/// An archetype with all that it inherits, in arrays that have room for any archetype. The macro
/// cuts them to size, and only those reach the program.
pub struct Inheritance<'a> {
    pub ty: TypeDesc<'a>,
    pub parents: &'a [&'a ArchetypeDesc<'a>],
    pub own: &'a [MemberDesc<'a>],
    pub lineage_len: usize,
    pub members_len: usize,
    lineage: [Key; limits::LINEAGE],
    members: [FlatMember; limits::MEMBERS],
}

impl<'a> Inheritance<'a> {
    /// Fails the build if a component is both required and optional, or past a limit. The consts of
    /// archetypes that extend this one then fail with no message of their own.
    #[track_caller]
    pub const fn new(
        ty: TypeDesc<'a>,
        parents: &'a [&'a ArchetypeDesc<'a>],
        own: &'a [MemberDesc<'a>],
    ) -> Self {
        let mut whole = Self {
            ty,
            parents,
            own,
            lineage_len: 1,
            members_len: 0,
            lineage: [ty.key; limits::LINEAGE],
            members: [FlatMember {
                component: 0,
                required: false,
            }; limits::MEMBERS],
        };
        let mut text = Text::new();
        each!(parent in parents => {
            // A parent's own lists have no repeats, so only those of earlier parents are searched.
            let (ancestors, members) = (whole.lineage_len, whole.members_len);
            each!(ancestor in parent.flat.lineage => whole.add_ancestor(*ancestor, ancestors));
            each!(member in parent.flat.members => whole.add_member(&mut text, *member, members));
        });
        each!(member in own => {
            let member = FlatMember { component: member.component.ty.key, required: member.required };
            whole.add_member(&mut text, member, whole.members_len);
        });
        text.fail_unless_empty();
        whole
    }

    pub const fn lineage<const N: usize>(&self) -> [Key; N] {
        *self.lineage.first_chunk().expect("`N` is `lineage_len`")
    }

    pub const fn members<const N: usize>(&self) -> [FlatMember; N] {
        *self.members.first_chunk().expect("`N` is `members_len`")
    }

    #[track_caller]
    const fn add_ancestor(&mut self, ancestor: Key, earlier: usize) {
        each!(known in self.lineage.split_at(earlier).0 => if *known == ancestor {
            return;
        });
        let what = "archetypes in its ancestry, itself included";
        self.refuse_past(self.lineage_len, limits::LINEAGE, what);
        self.lineage[self.lineage_len] = ancestor;
        self.lineage_len += 1;
    }

    #[track_caller]
    const fn add_member(&mut self, text: &mut Text, member: FlatMember, earlier: usize) {
        each!(known in self.members.split_at(earlier).0 => if known.component == member.component {
            if known.required != member.required {
                self.report_contradiction(text, member.component);
            }
            return;
        });
        self.refuse_past(self.members_len, limits::MEMBERS, "components");
        self.members[self.members_len] = member;
        self.members_len += 1;
    }

    #[track_caller]
    const fn refuse_past(&self, len: usize, limit: usize, what: &str) {
        if len == limit {
            let mut text = Text::new();
            words::archetype_past_limit(&mut text, self.ty.name, limit, what);
            text.fail_unless_empty();
        }
    }

    const fn report_contradiction(&self, text: &mut Text, key: Key) {
        let name = self.ty.name;
        if let Some((required_in, member)) = declaration(name, self.own, self.parents, key, true)
            && let Some((optional_in, _)) = declaration(name, self.own, self.parents, key, false)
            && !member.component.ty.is_generic
        {
            let component = member.component.ty.name;
            words::required_and_optional(text.begin(), name, component, [required_in, optional_in]);
        }
    }
}

impl<'a> ArchetypeDesc<'a> {
    /// The archetype and then its ancestors, each once.
    pub fn lineage(&'a self) -> Vec<&'a Self> {
        let (mut found, mut pending) = (Vec::<&Self>::new(), vec![self]);
        while let Some(ancestor) = pending.pop() {
            if !found.iter().any(|known| known.ty.id == ancestor.ty.id) {
                found.push(ancestor);
                pending.extend(ancestor.parents);
            }
        }
        found
    }

    /// Its own members and then the inherited ones. A component that two of them declare comes twice.
    pub fn all_members(&'a self) -> impl Iterator<Item = &'a MemberDesc<'a>> {
        self.lineage()
            .into_iter()
            .flat_map(|ancestor| ancestor.members)
    }

    /// The member by which it, or an ancestor, requires the component.
    pub(crate) const fn requirement(&self, component: Key) -> Option<&'a MemberDesc<'a>> {
        match declaration("", self.members, self.parents, component, true) {
            Some((_, member)) => Some(member),
            None => None,
        }
    }
}

/// The name of an archetype that declares the component as required or as optional, and the member.
const fn declaration<'a>(
    name: &'a str,
    own: &'a [MemberDesc<'a>],
    parents: &[&'a ArchetypeDesc<'a>],
    key: Key,
    required: bool,
) -> Option<(&'a str, &'a MemberDesc<'a>)> {
    each!(member in own => if member.component.ty.key == key && member.required == required {
        return Some((name, member));
    });
    each!(parent in parents => {
        if matches!(parent.flat.member(key), Some(member) if member.required == required) {
            return declaration(parent.ty.name, parent.members, parent.parents, key, required);
        }
    });
    None
}

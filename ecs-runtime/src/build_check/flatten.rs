//! An archetype's inheritance, flattened at its declaration.

use super::each;
use super::text::Text;
use crate::descriptor::{ArchetypeDesc, MemberDesc, TypeDesc};
use crate::limits;
use crate::rules::Member;

/// Has room for any archetype. The macro cuts it to size, and only that reaches the program.
pub struct Flattened {
    pub ty: TypeDesc,
    pub parents: &'static [&'static ArchetypeDesc],
    pub own: &'static [MemberDesc],
    pub lineage_len: usize,
    pub members_len: usize,
    lineage: [u64; limits::LINEAGE],
    members: [Member; limits::MEMBERS],
}

impl Flattened {
    /// Fails the build if a component is both required and optional, or past a limit. The consts of
    /// heirs then fail with no message of their own.
    #[track_caller]
    pub const fn new(
        ty: TypeDesc,
        parents: &'static [&'static ArchetypeDesc],
        own: &'static [MemberDesc],
    ) -> Self {
        let mut flat = Self {
            ty,
            parents,
            own,
            lineage_len: 1,
            members_len: 0,
            lineage: [ty.key; limits::LINEAGE],
            members: [Member {
                component: 0,
                required: false,
            }; limits::MEMBERS],
        };
        let mut text = Text::new();
        each!(parent in parents => {
            // A parent's own lists have no repeats.
            let (ancestors, members) = (flat.lineage_len, flat.members_len);
            each!(ancestor in parent.shape.lineage => flat.add_ancestor(*ancestor, ancestors));
            each!(member in parent.shape.members => flat.add_member(&mut text, *member, members));
        });
        each!(member in own => {
            let member = Member { component: member.component.ty.key, required: member.required };
            flat.add_member(&mut text, member, flat.members_len);
        });
        text.fail_unless_empty();
        flat
    }

    pub const fn lineage<const N: usize>(&self) -> [u64; N] {
        *self.lineage.first_chunk().expect("`N` is `lineage_len`")
    }

    pub const fn members<const N: usize>(&self) -> [Member; N] {
        *self.members.first_chunk().expect("`N` is `members_len`")
    }

    #[track_caller]
    const fn add_ancestor(&mut self, ancestor: u64, earlier: usize) {
        each!(known in self.lineage.split_at(earlier).0 => if *known == ancestor {
            return;
        });
        self.refuse_past(
            self.lineage_len,
            limits::LINEAGE,
            " archetypes in its ancestry, itself included",
        );
        self.lineage[self.lineage_len] = ancestor;
        self.lineage_len += 1;
    }

    #[track_caller]
    const fn add_member(&mut self, text: &mut Text, member: Member, earlier: usize) {
        each!(known in self.members.split_at(earlier).0 => if known.component == member.component {
            if known.required != member.required {
                self.say_clash(text, member.component);
            }
            return;
        });
        self.refuse_past(self.members_len, limits::MEMBERS, " components");
        self.members[self.members_len] = member;
        self.members_len += 1;
    }

    #[track_caller]
    const fn refuse_past(&self, len: usize, limit: usize, what: &str) {
        if len == limit {
            let mut text = Text::new();
            text.say(&["the archetype `", self.ty.name, "` is past the limit of "]);
            text.number(limit).say(&[what]).fail_unless_empty();
        }
    }

    const fn say_clash(&self, text: &mut Text, key: u64) {
        let name = self.ty.name;
        let (Some((strict, member)), Some((lenient, _))) = (
            declaration(name, self.own, self.parents, key, true),
            declaration(name, self.own, self.parents, key, false),
        ) else {
            return;
        };
        if member.component.ty.vague {
            return;
        }
        let component = member.component.ty.name;
        text.begin(&[
            "`",
            name,
            "` has `",
            component,
            "` both as required (in `",
            strict,
        ]);
        text.say(&["`) and as optional (in `", lenient, "`)"]);
        text.say(&[
            "\nnote: a handle of `",
            lenient,
            "` could remove it from an entity that must have it",
        ]);
        text.say(&[
            "\nhelp: return `&",
            component,
            "` in both places, or `Option<&",
            component,
            ">` in both",
        ]);
    }
}

/// The name of an archetype that declares the component with this presence, and the member.
pub(super) const fn declaration(
    name: &'static str,
    own: &'static [MemberDesc],
    parents: &[&'static ArchetypeDesc],
    key: u64,
    required: bool,
) -> Option<(&'static str, &'static MemberDesc)> {
    each!(member in own => if member.component.ty.key == key && member.required == required {
        return Some((name, member));
    });
    each!(parent in parents => {
        if matches!(parent.shape.member(key), Some(member) if member.required == required) {
            return declaration(parent.ty.name, parent.members, parent.parents, key, required);
        }
    });
    None
}

//! An archetype's inheritance, flattened where it is declared.

use super::{
    ArchetypeDesc, Indexing, MemberDesc, PackedDesc, RuntimeData, TypeDesc, WaiverDesc, hash,
};
use crate::limits;
use crate::rules::{FlatArchetype, FlatMember, Key, MemberKind};
use crate::words::{self, Text, same};

/// An archetype with all that it inherits, in arrays that have room for any archetype. The macro
/// cuts them to size, and only those reach the program.
pub struct Inheritance<'a> {
    pub ty: TypeDesc<'a>,
    pub parents: &'a [&'a ArchetypeDesc<'a>],
    pub own: &'a [MemberDesc<'a>],
    pub lineage_len: usize,
    pub members_len: usize,
    pub has_states: bool,
    pub has_relations: bool,
    pub packed: Option<PackedDesc<'a>>,
    lineage: [Key; limits::LINEAGE],
    members: [FlatMember; limits::MEMBERS],
}

impl<'a> Inheritance<'a> {
    /// Fails the build if two declarations contradict each other, or past a limit. The consts of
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
            has_states: false,
            has_relations: false,
            packed: None,
            lineage: [ty.key; limits::LINEAGE],
            members: [FlatMember {
                component: 0,
                kind: MemberKind::Optional,
            }; limits::MEMBERS],
        };
        let mut text = Text::new();
        each!(parent in parents => {
            // A parent's own lists have no repeats, so only those of earlier parents are searched.
            let (ancestors, members) = (whole.lineage_len, whole.members_len);
            each!(ancestor in parent.flat.lineage => whole.add_ancestor(*ancestor, ancestors));
            each!(member in parent.flat.members => whole.add_member(&mut text, *member, members));
            whole.has_states |= parent.flat.has_states;
            whole.has_relations |= parent.flat.has_relations;
            if let Some(packed) = parent.packed {
                whole.pack(&mut text, packed);
            }
        });
        // This comes first and alone: a group that is repeated also has each of its states twice.
        each!(member in own => if !member.one_of.is_empty()
            && let Some(ancestor) = declarer_of_group(parents, member.one_of)
        {
            words::group_extended(text.begin(), ty.name, ancestor, member.one_of);
            text.fail_unless_empty();
        });
        each!(member, later in own => {
            let (component, kind) = (member.component.ty.key, member.kind(ty.key));
            whole.has_relations |= matches!(member.component.indexing, Indexing::Relation(_));
            if let MemberKind::State(_) = kind {
                whole.has_states = true;
                whole.check_state(&mut text, member, later);
            }
            if member.packed {
                whole.pack(&mut text, PackedDesc { owner: (ty.key, ty.name), member });
            }
            whole.add_member(&mut text, FlatMember { component, kind }, whole.members_len);
        });
        text.fail_unless_empty();
        whole
    }

    /// The archetype's descriptor, given the two arrays as they were cut.
    pub const fn describe(
        &self,
        is_abstract: bool,
        (lineage, members): (&'a [Key], &'a [FlatMember]),
        provided: &'a [(&'a str, &'a str)],
        waivers: &'a [WaiverDesc<'a>],
        runtime: RuntimeData<'a>,
    ) -> ArchetypeDesc<'a> {
        ArchetypeDesc {
            ty: self.ty,
            parents: self.parents,
            members: self.own,
            provided,
            waivers,
            flat: FlatArchetype {
                key: self.ty.key,
                name: self.ty.name,
                is_abstract,
                lineage,
                members,
                has_states: self.has_states,
                has_relations: self.has_relations,
            },
            packed: self.packed,
            runtime,
        }
    }

    pub const fn lineage<const N: usize>(&self) -> [Key; N] {
        *self.lineage.first_chunk().expect("`N` is `lineage_len`")
    }

    /// The lineage of an archetype that has no parent.
    pub const fn lone_lineage(&self) -> [Key; 1] {
        self.lineage()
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
            // Two instantiations of a generic type may be declared in different ways. Both are kept
            // if one is a state, so that its group is seen to have a choice left.
            if known.kind.is(member.kind)
                || !self.is_generic_or_reported(text, member.component, [known.kind, member.kind])
                || !matches!(member.kind, MemberKind::State(_))
            {
                return;
            }
        });
        self.refuse_past(self.members_len, limits::MEMBERS, "components");
        self.members[self.members_len] = member;
        self.members_len += 1;
    }

    /// A second `#[packed]` passes only if it is the first again, by a diamond, or surely names the
    /// same component. So nothing is left for `World::new` to decide about generic ones.
    const fn pack(&mut self, text: &mut Text, new: PackedDesc<'a>) {
        let Some(old) = self.packed else {
            self.packed = Some(new);
            return;
        };
        let is_repeat =
            old.owner.0 == new.owner.0 && same(old.member.accessor, new.member.accessor);
        if !is_repeat && !old.member.component.ty.is_surely(&new.member.component.ty) {
            words::packed_twice(text.begin(), self.ty.name, [old, new]);
        }
    }

    #[track_caller]
    const fn refuse_past(&self, len: usize, limit: usize, what: &str) {
        if len == limit {
            let mut text = Text::new();
            words::archetype_past_limit(&mut text, self.ty.name, limit, what);
            text.fail_unless_empty();
        }
    }

    /// For a component that is declared in these two ways: true if it is generic, so that they may be
    /// two components. Otherwise it reports the contradiction.
    const fn is_generic_or_reported(
        &self,
        text: &mut Text,
        key: Key,
        kinds: [MemberKind; 2],
    ) -> bool {
        let archetype = Declarer {
            ty: &self.ty,
            own: self.own,
            parents: self.parents,
        };
        let (Some(first), Some(second)) =
            (archetype.find(key, kinds[0]), archetype.find(key, kinds[1]))
        else {
            return false;
        };
        let component = &first.1.component.ty;
        if !component.is_generic {
            let ways = [first.1.way(first.0.name), second.1.way(second.0.name)];
            words::declared_two_ways(text.begin(), self.ty.name, component.name, ways);
        }
        component.is_generic
    }

    /// `later` are the members that follow this state in the archetype's own trait.
    const fn check_state(&self, text: &mut Text, state: &MemberDesc<'_>, later: &[MemberDesc<'_>]) {
        let (ty, group) = (&state.component.ty, state.one_of);
        if matches!(state.component.indexing, Indexing::Relation(relation) if !relation.cascade) {
            words::relation_as_state(text.begin(), ty.name, group);
        }
        each!(other in later => if same(other.one_of, group) && other.component.ty.is_surely(ty) {
            let way = state.way(self.ty.name);
            words::declared_two_ways(text.begin(), self.ty.name, ty.name, [way; 2]);
        });
    }
}

/// The name of one of these archetypes, or of an ancestor, that declares the group.
const fn declarer_of_group<'a>(
    archetypes: &[&'a ArchetypeDesc<'a>],
    group: &str,
) -> Option<&'a str> {
    each!(archetype in archetypes => if archetype.flat.has_states {
        each!(member in archetype.members => if same(member.one_of, group) {
            return Some(archetype.ty.name);
        });
        if let found @ Some(_) = declarer_of_group(archetype.parents, group) {
            return found;
        }
    });
    None
}

impl<'a> MemberDesc<'a> {
    /// `owner` is the archetype whose trait has the member.
    const fn kind(&self, owner: Key) -> MemberKind {
        match self.one_of.as_bytes() {
            [] if self.required => MemberKind::Required,
            [] => MemberKind::Optional,
            _ => MemberKind::State(hash(owner, self.one_of)),
        }
    }

    const fn way(&self, owner: &'a str) -> words::Way<'a> {
        words::Way {
            owner,
            required: self.required,
            one_of: self.one_of,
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

    /// The declaration behind one of its flat members, and the archetype that makes it.
    pub(crate) const fn declaration(
        &'a self,
        member: &FlatMember,
    ) -> Option<(&'a TypeDesc<'a>, &'a MemberDesc<'a>)> {
        self.declarer().find(member.component, member.kind)
    }

    /// The first member that declares the component. Ancestors come first, as in
    /// [`Program::members`](crate::program::Program::members), so both go by the same waivers.
    pub(crate) const fn member(&self, component: Key) -> Option<&'a MemberDesc<'a>> {
        each!(parent in self.parents => if parent.flat.declares(component) {
            return parent.member(component);
        });
        each!(member in self.members => if member.component.ty.key == component {
            return Some(member);
        });
        None
    }

    const fn declarer(&'a self) -> Declarer<'a, 'a> {
        Declarer {
            ty: &self.ty,
            own: self.members,
            parents: self.parents,
        }
    }
}

/// An archetype that may not have its descriptor yet.
struct Declarer<'t, 'a> {
    ty: &'t TypeDesc<'a>,
    own: &'a [MemberDesc<'a>],
    parents: &'a [&'a ArchetypeDesc<'a>],
}

impl<'t, 'a: 't> Declarer<'t, 'a> {
    /// The member that declares the component in this way, and the archetype whose trait has it.
    const fn find(
        &self,
        key: Key,
        kind: MemberKind,
    ) -> Option<(&'t TypeDesc<'a>, &'a MemberDesc<'a>)> {
        each!(member in self.own => if member.component.ty.key == key && member.kind(self.ty.key).is(kind) {
            return Some((self.ty, member));
        });
        each!(parent in self.parents => each!(member in parent.flat.members => {
            if member.component == key && member.kind.is(kind) {
                return parent.declarer().find(key, kind);
            }
        }));
        None
    }
}

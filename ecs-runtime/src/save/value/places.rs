//! The tree of a type's fields, items and variants, and which of them samples have yet to show.

pub(super) const ROOT: usize = 0;

/// What is done to a field, to see whether `skip_serializing_if` then skips it. A type may refuse.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Probe {
    /// It is zero, empty or `None`.
    Emptied,
    /// It is left out, and so takes its `#[serde(default)]`.
    Omitted,
}

/// The struct or variant that has a field.
#[derive(Clone, Copy, Default)]
pub(super) struct Owner {
    /// The type of its visitor.
    pub visitor: &'static str,
    pub probes: &'static [Probe],
}

/// A place is a position in this list. It is open while it waits for a sample.
pub(super) struct Places(Vec<Place>);

#[derive(Default)]
struct Place {
    parent: Option<usize>,
    children: Vec<usize>,
    /// Its number among its parent's children.
    step: usize,
    owner: Owner,
    /// Its name, if it is a variant.
    variant: &'static str,
    /// For an enum: the type of its visitor, and its variants.
    identity: Option<(&'static str, &'static [&'static str])>,
    is_open: bool,
    /// How many are open of this place and those below it.
    open_count: usize,
}

impl Places {
    pub fn new() -> Self {
        Self(vec![Place::default()])
    }

    /// The field, item or variant with this number. It is added if it is new.
    pub fn child(&mut self, parent: usize, step: usize, owner: Owner) -> usize {
        while self.0[parent].children.len() <= step {
            let child = self.0.len();
            let step = self.0[parent].children.len();
            self.0[parent].children.push(child);
            self.0.push(Place {
                parent: Some(parent),
                step,
                owner,
                ..Place::default()
            });
        }
        self.0[parent].children[step]
    }

    /// Opens the variants of an enum that is new. False if it lies within itself, and so has no end.
    pub fn add_enum(
        &mut self,
        place: usize,
        visitor: &'static str,
        names: &'static [&str],
    ) -> bool {
        if self.0[place].identity.is_some() {
            return true;
        }
        let identity = Some((visitor, names));
        let mut ancestors = std::iter::successors(Some(place), |&place| self.0[place].parent);
        if ancestors.any(|ancestor| self.0[ancestor].identity == identity) {
            return false;
        }
        self.0[place].identity = identity;
        for (step, name) in names.iter().enumerate() {
            let variant = self.child(place, step, Owner::default());
            self.0[variant].variant = name;
            self.set_open(variant, true);
        }
        true
    }

    /// Whether this place or one below it is open.
    pub fn has_open(&self, place: usize) -> bool {
        self.0[place].open_count > 0
    }

    /// The number of the first child that leads to an open place.
    pub fn open_step(&self, place: usize) -> Option<usize> {
        let children = self.has_open(place).then_some(&self.0[place].children)?;
        children.iter().position(|&child| self.has_open(child))
    }

    /// Returns whether it was open.
    pub fn set_open(&mut self, place: usize, is_open: bool) -> bool {
        let was_open = std::mem::replace(&mut self.0[place].is_open, is_open);
        let mut next = (was_open != is_open).then_some(place);
        while let Some(place) = next.map(|place| &mut self.0[place]) {
            place.open_count = place.open_count + usize::from(is_open) - usize::from(was_open);
            next = place.parent;
        }
        was_open
    }

    pub fn open_fields(&mut self, probe: Probe) {
        for place in 0..self.0.len() {
            if self.0[place].owner.probes.contains(&probe) {
                self.set_open(place, true);
            }
        }
    }

    /// Returns the places that were open.
    pub fn close_all(&mut self) -> Vec<usize> {
        (0..self.0.len())
            .filter(|&place| self.set_open(place, false))
            .collect()
    }

    /// Whether both are one field of one declaration, as in two items of a short array. The
    /// visitors of an enum's variants all have one name.
    pub fn is_same_field(&self, first: usize, second: usize) -> bool {
        let field = |place: &Place| {
            let variant = place.parent.map(|parent| self.0[parent].variant);
            (place.step, variant, place.owner.visitor)
        };
        field(&self.0[first]) == field(&self.0[second])
    }
}

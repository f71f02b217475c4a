//! The tables that a manifest's contracts call for, and how stored tables map onto them.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, PoisonError, RwLock};

use super::codec::{Codec, ComponentCodec, ResourceCodec, Source};
use super::declare::{Catalog, Saving, StoredManifest};
use super::instances::{self, ReadChannel};
use super::names::Names;
use crate::declare::{ArchetypeDesc, Component, ComponentDesc, Manifest, ManifestDesc};
use crate::save::error::{Error, Result};
use crate::save::frame::{ColumnLayout, Rows, TableLayout};
use crate::save::stamps::Watchers;
use crate::save::value::Shape;

pub(crate) struct WorldCodecs {
    pub manifest: Names,
    pub layout: Arc<Vec<TableLayout>>,
    pub tables: Vec<TableCodecs>,
    pub resources: Vec<Box<dyn ResourceCodec>>,
    /// The name of each instance of a system.
    pub systems: Vec<String>,
    pub channels: Vec<ReadChannel>,
    pub watchers: Watchers,
    components: HashMap<TypeId, Arc<dyn ComponentCodec>>,
}

pub(crate) struct TableCodecs {
    pub names: Names,
    pub layout: TableLayout,
    /// One for each column of the layout.
    pub components: Vec<Arc<dyn ComponentCodec>>,
    /// Likewise.
    pub members: Vec<&'static ComponentDesc>,
    lineage: HashSet<TypeId>,
    /// Its own and its ancestors'.
    discards: Vec<&'static str>,
}

impl WorldCodecs {
    pub fn of<M: Manifest + StoredManifest<Saving>>() -> Result<Self> {
        let mut catalog = Catalog::default();
        M::list(&mut catalog);
        Self::new(M::__DESC, Names::of::<M>(M::NAMING), catalog)
    }

    /// As `of`, made once for each manifest. Finding the types' shapes costs more than a checksum.
    pub fn shared<M: Manifest + StoredManifest<Saving>>() -> Result<Arc<Self>> {
        static MADE: RwLock<BTreeMap<TypeId, Arc<WorldCodecs>>> = RwLock::new(BTreeMap::new());
        let (manifest, made) = (TypeId::of::<M>(), MADE.read());
        let known = made
            .unwrap_or_else(PoisonError::into_inner)
            .get(&manifest)
            .cloned();
        if let Some(codecs) = known {
            return Ok(codecs);
        }
        // With no lock held, since this runs the user's serde code.
        let codecs = Arc::new(Self::of::<M>()?);
        let mut made = MADE.write().unwrap_or_else(PoisonError::into_inner);
        Ok(made.entry(manifest).or_insert(codecs).clone())
    }

    fn new(manifest: &ManifestDesc, names: Names, mut catalog: Catalog) -> Result<Self> {
        let components = catalog.components.values_mut().flat_map(Arc::get_mut);
        Names::settle(components.map(|codec| codec.names_mut()));
        Names::settle(catalog.resources.iter_mut().map(|codec| codec.names_mut()));
        let archetypes = manifest.archetypes.iter();
        let tables: Vec<_> = archetypes
            .map(|(archetype, _)| TableCodecs::new(archetype, &catalog))
            .collect();
        Names::check_distinct("archetype", tables.iter().map(|table| &table.names))?;
        Names::check_distinct(
            "component",
            catalog.components.values().map(|codec| codec.names()),
        )?;
        Names::check_distinct(
            "resource",
            catalog.resources.iter().map(|codec| codec.names()),
        )?;
        let instances = instances::instances(manifest);
        Ok(Self {
            channels: instances::channels(&instances, &catalog)?,
            watchers: Watchers::new(&tables, instances.iter().map(|&(_, system)| system)),
            systems: instances.into_iter().map(|(name, _)| name).collect(),
            manifest: names,
            layout: Arc::new(tables.iter().map(|table| table.layout.clone()).collect()),
            tables,
            resources: catalog.resources,
            components: catalog.components,
        })
    }

    pub fn codec<T: Component>(&self) -> Option<&Codec<T>> {
        let codec: &dyn Any = &**self.components.get(&TypeId::of::<T>())?;
        codec.downcast_ref()
    }

    /// Some table must have the component.
    pub fn names_of(&self, component: &ComponentDesc) -> &Names {
        self.components[&component.ty.id].names()
    }

    /// The stored names of all that the archetype declares.
    pub fn declared_by(&self, archetype: &'static ArchetypeDesc) -> Vec<&str> {
        let members = archetype.all_members();
        let codecs = members.filter_map(|member| self.components.get(&member.component.ty.id));
        codecs.map(|codec| &*codec.names().stored).collect()
    }

    /// The position of today's table for a stored one.
    pub fn position_of(&self, stored: &str) -> Option<usize> {
        self.tables
            .iter()
            .position(|table| table.names.answers_to(stored))
    }

    /// Fails unless the manifest lets this stored resource or message go.
    pub fn discard(&self, sort: &str, name: &str) -> Result<()> {
        if self.manifest.discards.contains(&name) {
            return Ok(());
        }
        let manifest = &self.manifest;
        Err(Error::contract(format_args!(
            "the {sort} `{name}` is stored, and the manifest {manifest} has no such {sort}; if it \
             was renamed, give it `#[history(alias = \"{name}\")]`, and to drop it, give \
             {manifest} `#[history(discard = \"{name}\")]`"
        )))
    }

    pub fn unknown_archetype(&self, stored: &str) -> Error {
        Error::contract(format_args!(
            "entities of the archetype `{stored}` are stored, and the manifest {} lists no such \
             archetype; if it was renamed, give it `#[history(alias = \"{stored}\")]`",
            self.manifest
        ))
    }
}

impl TableCodecs {
    /// Columns are sorted by name, since the order of members never matters.
    fn new(archetype: &'static ArchetypeDesc, catalog: &Catalog) -> Self {
        let lineage = archetype.lineage();
        let members = lineage.iter().flat_map(|ancestor| ancestor.members);
        let mut members: Vec<_> = members
            .map(|member| (&catalog.components[&member.component.ty.id], member))
            .collect();
        members.sort_by_key(|(codec, _)| &codec.names().stored);
        members.dedup_by(|a, b| Arc::ptr_eq(a.0, b.0));
        let columns = members.iter().map(|(codec, member)| ColumnLayout {
            name: codec.names().stored.clone(),
            optional: !member.required,
            shape: codec.shape().clone(),
        });
        let names_of = |archetype: &ArchetypeDesc| &catalog.archetypes[&archetype.ty.id];
        let names = names_of(archetype).clone();
        Self {
            layout: TableLayout {
                name: names.stored.clone(),
                columns: columns.collect(),
            },
            names,
            components: members.iter().map(|&(codec, _)| codec.clone()).collect(),
            members: members.iter().map(|(_, member)| member.component).collect(),
            lineage: lineage.iter().map(|ancestor| ancestor.ty.id).collect(),
            discards: lineage
                .iter()
                .flat_map(|ancestor| names_of(ancestor).discards)
                .copied()
                .collect(),
        }
    }

    pub fn extends(&self, archetype: &ArchetypeDesc) -> bool {
        self.lineage.contains(&archetype.ty.id)
    }

    /// For each of today's columns, which stored one holds it. Fails rather than drop a value.
    pub fn sources(&self, stored: &TableLayout, rows: &Rows) -> Result<Vec<Option<usize>>> {
        let find = |codec: &Arc<dyn ComponentCodec>| {
            stored
                .columns
                .iter()
                .position(|column| codec.names().answers_to(&column.name))
        };
        let sources: Vec<_> = self.components.iter().map(find).collect();
        for (index, (column, packed)) in stored.columns.iter().zip(&rows.columns).enumerate() {
            let is_empty = packed.0.iter().all(|&flag| column.optional && flag == 0);
            if !is_empty
                && !sources.contains(&Some(index))
                && !self.discards.contains(&&*column.name)
            {
                let (archetype, name) = (&self.names, &column.name);
                return Err(Error::contract(format_args!(
                    "the component `{name}` is stored, and {archetype} no longer declares it; if it \
                     was renamed, give it `#[history(alias = \"{name}\")]`, and to drop its values, \
                     give {archetype} `#[history(discard = \"{name}\")]`"
                )));
            }
        }
        Ok(sources)
    }

    /// Names the table in a column's error, and turns a missing value into one.
    pub fn or_explain<T>(&self, codec: &dyn ComponentCodec, read: Result<Option<T>>) -> Result<T> {
        read.map_err(|error| error.within(&self.names))?
            .ok_or_else(|| {
                Error::contract(format_args!(
                    "{} requires {}, which a stored entity lacks; give it `#[history(default)]` or \
                     make it optional, or if it was renamed, give it `#[history(alias = \"..\")]`",
                    self.names,
                    codec.names()
                ))
            })
    }

    /// Stored rows in today's layout.
    pub fn conform<'a>(&self, stored: &TableLayout, rows: &'a Rows) -> Result<Cow<'a, Rows>> {
        self.conform_to(&self.layout, stored, rows)
    }

    /// Today's layout, with CBOR for each column that would not hold these stored rows.
    pub fn layout_for(&self, stored: &TableLayout, rows: &Rows) -> Result<TableLayout> {
        let mut layout = self.layout.clone();
        let columns = self.components.iter().zip(&mut layout.columns);
        for ((codec, column), at) in columns.zip(self.sources(stored, rows)?) {
            let source = source(stored, rows, at);
            if source.is_some_and(|(stored, _)| stored != column)
                && codec.repack(source, rows.ids.len(), column).is_err()
            {
                column.shape = Shape::Cbor;
            }
        }
        Ok(layout)
    }

    /// Stored rows in a layout that is today's, but for columns that have become CBOR.
    pub fn conform_to<'a>(
        &self,
        layout: &TableLayout,
        stored: &TableLayout,
        rows: &'a Rows,
    ) -> Result<Cow<'a, Rows>> {
        if stored.columns == layout.columns {
            return Ok(Cow::Borrowed(rows));
        }
        let mut columns = Vec::new();
        for ((codec, layout), at) in self
            .components
            .iter()
            .zip(&layout.columns)
            .zip(self.sources(stored, rows)?)
        {
            let repacked = codec.repack(source(stored, rows, at), rows.ids.len(), layout);
            columns.push(self.or_explain(&**codec, repacked)?);
        }
        Ok(Cow::Owned(Rows {
            ids: rows.ids.clone(),
            active: rows.active,
            columns,
        }))
    }
}

pub(crate) fn source<'a>(
    stored: &'a TableLayout,
    rows: &'a Rows,
    column: Option<usize>,
) -> Source<'a> {
    column.map(|at| (&stored.columns[at], &rows.columns[at].0[..]))
}

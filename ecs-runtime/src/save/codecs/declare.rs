//! What the macros implement and call.
//!
//! Their impls are generic over a purpose `J`, which is [`Saving`] or [`Cloning`], and state their
//! demands as bounds on it. So nothing is demanded of a type until a world that holds it is saved or
//! snapshotted.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use super::cloning::message_copies;
pub use super::cloning::{Cloning, Keep, MaybeClone, NewMessageCopy, NoClone, OnRestore, Rewind};
pub use super::codec::Method;
use super::codec::{ComponentCodec, FieldCodec, ResourceCodec};
use super::names::Names;
pub use super::names::Naming;
use crate::declare::{Component, Message, Resource};
use crate::save::channels::ChannelCodec;
use crate::save::error::Result;
use crate::save::frame::Values;
use crate::save::snapshot::NewFieldCopy;
use crate::storage::Cloners;

/// The type that `J` stands for once a world is really saved.
pub enum Saving {}

pub trait Serialises<T> {
    const METHOD: Method<T>;
    const OPAQUE: Method<T>;
}

impl<T: Serialize + DeserializeOwned + 'static> Serialises<T> for Saving {
    const METHOD: Method<T> = Method::serde();
    const OPAQUE: Method<T> = Method::opaque();
}

pub trait Rebuilds<T> {
    const METHOD: Method<T>;
}

impl<T: Default> Rebuilds<T> for Saving {
    const METHOD: Method<T> = Method::transient();
}

/// From `#[derive(Component)]`, where `Role` is [`AsComponent`], and `#[derive(Resource)]`.
///
/// The two traits below repeat it, to word its errors. That takes a `#[diagnostic]` attribute on the
/// impl, which a derive cannot write: `#[no_implicit_prelude]` and a `mod diagnostic` both hide it.
pub trait StoredData<Role, J>: Sized {
    const METHOD: Method<Self>;
    const NAMING: Naming;
}

pub enum AsComponent {}
pub enum AsResource {}

#[diagnostic::on_unimplemented(
    message = "the component `{Self}` cannot be saved",
    label = "this world holds a `{Self}`",
    note = "add `#[derive(serde::Serialize, serde::Deserialize)]` to `{Self}`",
    note = "or mark it `#[history(transient)]` and implement `Default`, which rebuilds it on loading"
)]
pub trait StoredComponent<J>: Sized {
    const METHOD: Method<Self>;
    const NAMING: Naming;
}

#[diagnostic::on_unimplemented(
    message = "the resource `{Self}` cannot be saved",
    label = "this world holds a `{Self}`",
    note = "add `#[derive(serde::Serialize, serde::Deserialize)]` to `{Self}`",
    note = "or mark it `#[history(transient)]` and implement `Default`, which rebuilds it on loading"
)]
pub trait StoredResource<J>: Sized {
    const METHOD: Method<Self>;
    const NAMING: Naming;
}

#[diagnostic::do_not_recommend]
impl<J, T: StoredData<AsComponent, J>> StoredComponent<J> for T {
    const METHOD: Method<T> = <T as StoredData<_, J>>::METHOD;
    const NAMING: Naming = <T as StoredData<_, J>>::NAMING;
}

#[diagnostic::do_not_recommend]
impl<J, T: StoredData<AsResource, J>> StoredResource<J> for T {
    const METHOD: Method<T> = <T as StoredData<_, J>>::METHOD;
    const NAMING: Naming = <T as StoredData<_, J>>::NAMING;
}

/// From `#[archetype]`.
pub trait StoredArchetype<J>: 'static {
    const NAMING: Naming;

    /// Lists its parents and its own members.
    fn list(catalog: &mut Catalog);
}

/// From `#[manifest]`.
pub trait StoredManifest<J>: Sized {
    const NAMING: Naming;

    /// Lists its archetypes, and its fields in order.
    fn list(catalog: &mut Catalog);
    fn fields(&self) -> FieldRefs<'_>;
    fn assemble(fields: &mut Fields) -> Self;
}

/// A manifest's fields, in order. A `no_std` crate has no path to `Vec`.
pub type FieldRefs<'a> = Vec<&'a dyn Any>;

pub fn field_refs<'a>(fields: &[&'a dyn Any]) -> FieldRefs<'a> {
    fields.to_vec()
}

/// An archetype's member.
pub trait StoredMember<J> {
    fn list(catalog: &mut Catalog);
}

impl<T: Component + StoredComponent<Saving>> StoredMember<Saving> for T {
    fn list(catalog: &mut Catalog) {
        let codec = || Arc::new(T::METHOD.named(T::NAMING)) as _;
        catalog
            .components
            .entry(TypeId::of::<T>())
            .or_insert_with(codec);
    }
}

/// A manifest's field: a resource, or an `Option` of one.
pub trait StoredField<J> {
    fn list(catalog: &mut Catalog);
}

impl<T: Resource + OnRestore + StoredResource<Saving>> StoredField<Saving> for T {
    fn list(catalog: &mut Catalog) {
        catalog.resource::<T>(false);
    }
}

impl<T: Resource + OnRestore + StoredResource<Saving>> StoredField<Saving> for Option<T> {
    fn list(catalog: &mut Catalog) {
        catalog.resource::<T>(true);
    }
}

/// Every type of a manifest. [`Saving`] lists their codecs, and [`Cloning`] how to copy them.
#[derive(Default)]
pub struct Catalog {
    pub(super) archetypes: HashMap<TypeId, Names>,
    pub(super) components: HashMap<TypeId, Arc<dyn ComponentCodec>>,
    pub(super) resources: Vec<Box<dyn ResourceCodec>>,
    pub(crate) cloners: Cloners,
    pub(crate) field_copies: Vec<NewFieldCopy>,
}

impl Catalog {
    pub fn archetype<J, A: StoredArchetype<J> + ?Sized>(&mut self) {
        if self
            .archetypes
            .insert(TypeId::of::<A>(), Names::of::<A>(A::NAMING))
            .is_none()
        {
            A::list(self);
        }
    }

    fn resource<T: Resource + OnRestore + StoredResource<Saving>>(&mut self, optional: bool) {
        let codec = T::METHOD.named(T::NAMING);
        let codec = FieldCodec { codec, optional };
        self.resources
            .push(match TypeId::of::<T::Action>() == TypeId::of::<Keep>() {
                true => Box::new(StoredAsAbsent(codec)),
                false => Box::new(codec),
            });
    }
}

/// A resource that restores leave alone is no part of the world's state, nor is whether it is there.
struct StoredAsAbsent<T>(FieldCodec<T>);

impl<T: Resource> ResourceCodec for StoredAsAbsent<T> {
    fn names(&self) -> &Names {
        self.0.names()
    }

    fn names_mut(&mut self) -> &mut Names {
        self.0.names_mut()
    }

    fn pack(&self, _: &dyn Any) -> Result<Values> {
        self.0.codec.pack_values(&[])
    }

    fn unpack(&self, _: Option<&Values>) -> Result<Box<dyn Any>> {
        self.0.unpack(None)
    }
}

/// The values of a manifest's fields, in order.
pub struct Fields(pub(crate) std::vec::IntoIter<Box<dyn Any>>);

impl Fields {
    pub fn take<T: 'static>(&mut self) -> T {
        let field = self.0.next().and_then(|field| field.downcast().ok());
        *field.expect("the fields are loaded in the order that they were listed")
    }
}

/// Whether a type of message is stored. Systems name their messages only in const data, so this is
/// found by [`MaybeSerde`] and not by a bound.
pub enum MessageStorage {
    Stored(MessageCodec),
    Transient,
    Impossible,
}

/// The [`RuntimeData`](crate::declare::RuntimeData) of a message.
pub struct MessageData(pub fn() -> MessageStorage, pub NewMessageCopy);

pub struct MessageCodec(pub(super) Box<dyn ChannelCodec>);

/// `MaybeSerde::<T>::storage` is the inherent function if `T` has serde, or else that of [`NoSerde`].
pub struct MaybeSerde<T>(T);

impl<T: Message + Serialize + DeserializeOwned> MaybeSerde<T> {
    pub fn storage(naming: Naming, opaque: bool) -> MessageStorage {
        let method = if opaque {
            Method::<T>::opaque()
        } else {
            Method::serde()
        };
        MessageStorage::Stored(MessageCodec(Box::new(method.named(naming))))
    }
}

pub trait NoSerde {
    fn storage(_: Naming, _opaque: bool) -> MessageStorage {
        MessageStorage::Impossible
    }
}

impl<T> NoSerde for MaybeSerde<T> {}

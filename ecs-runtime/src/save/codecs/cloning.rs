//! What snapshots demand of a manifest's types.
//!
//! The macros' impls list the types for any purpose `J`. This is the second purpose, so that
//! snapshots add next to nothing to what the macros emit.

use std::any::TypeId;

use super::declare::{Catalog, MessageData, MessageStorage, StoredField, StoredMember};
use super::instances::instances;
use crate::declare::{Access, Component, ManifestDesc, Message, MessageDesc, Resource};
use crate::save::error::{Error, ErrorKind, Result};
use crate::save::snapshot::{FieldCopy, MessageCopy};

/// The type that `J` stands for once a world is really snapshotted.
pub enum Cloning {}

#[diagnostic::on_unimplemented(
    message = "the component `{Self}` cannot be copied into a snapshot",
    label = "this world holds a `{Self}`",
    note = "add `#[derive(Clone)]` to `{Self}`"
)]
pub trait ClonedComponent {
    fn list(catalog: &mut Catalog);
}

#[diagnostic::do_not_recommend]
impl<T: Component + Clone> ClonedComponent for T {
    fn list(catalog: &mut Catalog) {
        catalog.cloners.add::<T>();
    }
}

impl<T: ClonedComponent> StoredMember<Cloning> for T {
    fn list(catalog: &mut Catalog) {
        <T as ClonedComponent>::list(catalog);
    }
}

/// From `#[derive(Resource)]`.
pub trait OnRestore {
    /// [`Rewind`], or with `#[history(transient, keep)]` [`Keep`].
    type Action: 'static;
}

pub enum Rewind {}
pub enum Keep {}

pub trait AppliesTo<T> {
    fn list(catalog: &mut Catalog, optional: bool);
}

impl<T: Resource + Clone> AppliesTo<T> for Rewind {
    fn list(catalog: &mut Catalog, optional: bool) {
        catalog.field_copies.push(match optional {
            true => FieldCopy::optional::<T>,
            false => FieldCopy::required::<T>,
        });
    }
}

impl<T> AppliesTo<T> for Keep {
    fn list(_: &mut Catalog, _: bool) {}
}

#[diagnostic::on_unimplemented(
    message = "the resource `{Self}` cannot be copied into a snapshot",
    label = "this world holds a `{Self}`",
    note = "add `#[derive(Clone)]` to `{Self}`",
    note = "or mark it `#[history(transient, keep)]`, so that a restore leaves it as it is"
)]
pub trait ClonedResource {
    fn list(catalog: &mut Catalog, optional: bool);
}

#[diagnostic::do_not_recommend]
impl<T: OnRestore<Action: AppliesTo<T>>> ClonedResource for T {
    fn list(catalog: &mut Catalog, optional: bool) {
        T::Action::list(catalog, optional);
    }
}

impl<T: Resource + ClonedResource> StoredField<Cloning> for T {
    fn list(catalog: &mut Catalog) {
        <T as ClonedResource>::list(catalog, false);
    }
}

impl<T: Resource + ClonedResource> StoredField<Cloning> for Option<T> {
    fn list(catalog: &mut Catalog) {
        <T as ClonedResource>::list(catalog, true);
    }
}

/// Makes the copy of a channel that this many systems read. `None` if the message is not `Clone`.
pub type NewMessageCopy = Option<fn(usize) -> MessageCopy>;

/// `MaybeClone::<T>::COPY` is the inherent constant if `T` is `Clone`, or else that of [`NoClone`].
pub struct MaybeClone<T>(T);

impl<T: Message + Clone> MaybeClone<T> {
    pub const COPY: NewMessageCopy = Some(MessageCopy::new::<T>);
}

pub trait NoClone {
    const COPY: NewMessageCopy = None;
}

impl<T> NoClone for MaybeClone<T> {}

/// An empty copy of each channel of messages that a system reads.
pub(crate) fn message_copies(manifest: &ManifestDesc) -> Result<Vec<MessageCopy>> {
    let mut read: Vec<(TypeId, &MessageDesc, usize)> = Vec::new();
    let systems = instances(manifest).into_iter().map(|(_, system)| system);
    for param in systems.flat_map(|system| system.params()) {
        if let Access::Message {
            message,
            writes: false,
        } = param.access
        {
            match read.iter_mut().find(|known| known.0 == message.ty.id) {
                Some((.., readers)) => *readers += 1,
                None => read.push((message.ty.id, message, 1)),
            }
        }
    }
    let copy = |(_, message, readers): (_, &MessageDesc, _)| {
        let data = message.runtime.downcast_ref().expect("the derive wrote it");
        match data {
            MessageData(_, Some(new)) => Some(Ok(new(readers))),
            MessageData(storage, None) if matches!(storage(), MessageStorage::Transient) => None,
            MessageData(_, None) => Some(Err(not_clone(message))),
        }
    };
    read.into_iter().filter_map(copy).collect()
}

fn not_clone(message: &MessageDesc) -> Error {
    let generic = match message.ty.is_generic {
        true => ", with `Clone` bounds on its type parameters",
        false => "",
    };
    Error::new(
        ErrorKind::Value,
        format_args!(
            "the message `{}` cannot be copied into a snapshot; add `#[derive(Clone)]` to \
             it{generic}, or mark it `#[history(transient)]` to leave out the unread ones",
            message.ty.name
        ),
    )
}

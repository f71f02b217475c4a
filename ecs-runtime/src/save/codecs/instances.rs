//! The instances of a manifest's systems, and the channels that they read. A system has an instance
//! for each time that it is listed.

use std::any::TypeId;
use std::collections::HashMap;

use super::codec::Codec;
use super::declare::{Catalog, MessageData, MessageStorage};
use super::names::Names;
use crate::declare::{Access, ComponentDesc, EntryDesc, ManifestDesc, MessageDesc, SystemDesc};
use crate::save::channels::{ChannelCodec, RemovalCodec};
use crate::save::error::{Error, ErrorKind, Result};

/// A channel that systems read.
pub(crate) struct ReadChannel {
    pub codec: Box<dyn ChannelCodec>,
    /// The names of the readers' instances, in the order that they subscribe.
    pub readers: Vec<String>,
}

/// Each instance, in the order that a world prepares them, with a name that outlasts most edits of
/// the schedule: `watch`, `watch#2`, `Audit/watch`.
pub(super) fn instances(manifest: &ManifestDesc) -> Vec<(String, &'static SystemDesc)> {
    let others = manifest
        .schedules
        .iter()
        .map(|(schedule, _)| (format!("{}/", schedule.name), schedule.entries));
    let mut counts = HashMap::new();
    let mut instances = Vec::new();
    for (prefix, entries) in [(String::new(), manifest.systems)]
        .into_iter()
        .chain(others)
    {
        for &system in EntryDesc::walk(entries).flat_map(|(_, step)| step.parts().0) {
            instances.push((
                numbered(format!("{prefix}{}", system.name), &mut counts),
                system,
            ));
        }
    }
    instances
}

fn numbered(name: String, counts: &mut HashMap<String, usize>) -> String {
    match *counts
        .entry(name.clone())
        .and_modify(|count| *count += 1)
        .or_insert(1)
    {
        1 => name,
        count => format!("{name}#{count}"),
    }
}

pub(super) fn channels(
    instances: &[(String, &SystemDesc)],
    catalog: &Catalog,
) -> Result<Vec<ReadChannel>> {
    let mut channels: Vec<((bool, TypeId), Option<ReadChannel>)> = Vec::new();
    for (name, system) in instances {
        for param in system.params() {
            let key = match param.access {
                Access::Message {
                    message,
                    writes: false,
                } => (false, message.ty.id),
                Access::Removed(component) => (true, component.ty.id),
                _ => continue,
            };
            let known = channels.iter().position(|channel| channel.0 == key);
            if known.is_none() {
                let codec = match param.access {
                    Access::Message { message, .. } => messages(message)?,
                    Access::Removed(component) => removals(component, catalog),
                    _ => None,
                };
                channels.push((
                    key,
                    codec.map(|codec| ReadChannel {
                        codec,
                        readers: Vec::new(),
                    }),
                ));
            }
            let at = known.unwrap_or(channels.len() - 1);
            if let Some(channel) = &mut channels[at].1 {
                channel.readers.push(name.clone());
            }
        }
    }
    let channels: Vec<_> = channels
        .into_iter()
        .filter_map(|channel| channel.1)
        .collect();
    let codecs = channels.iter().map(|channel| &channel.codec);
    Names::check_distinct(
        "message",
        codecs
            .filter(|codec| !codec.is_removals())
            .map(|codec| codec.names()),
    )?;
    Ok(channels)
}

fn messages(message: &MessageDesc) -> Result<Option<Box<dyn ChannelCodec>>> {
    let MessageData(storage) = message.runtime.downcast_ref().expect("the derive wrote it");
    match storage() {
        MessageStorage::Stored(codec) => Ok(Some(codec.0)),
        MessageStorage::Transient => Ok(None),
        MessageStorage::Impossible => {
            let name = message.ty.name;
            let generic = match message.ty.is_generic {
                true => ", with `Serialize + DeserializeOwned` bounds on its type parameters",
                false => "",
            };
            let message = format!(
                "the message `{name}` cannot be saved; add `#[derive(serde::Serialize, \
                 serde::Deserialize)]` to it{generic}, or mark it `#[history(transient)]` to leave \
                 out the unread ones"
            );
            Err(Error::new(ErrorKind::Value, message))
        }
    }
}

/// `None` if no archetype has the component, so that nothing can lose it.
fn removals(component: &'static ComponentDesc, catalog: &Catalog) -> Option<Box<dyn ChannelCodec>> {
    let mut codec = Codec::plain();
    codec.names = catalog.components.get(&component.ty.id)?.names().clone();
    Some(Box::new(RemovalCodec { component, codec }))
}

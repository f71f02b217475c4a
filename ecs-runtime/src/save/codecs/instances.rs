//! The instances of a manifest's systems, and the channels that they read. A system has an instance
//! for each time that it is listed.

use std::collections::HashMap;

use super::codec::Codec;
use super::declare::{Catalog, MessageData, MessageStorage};
use super::names::{Names, Naming};
use crate::declare::{Access, AnyArchetype, KeptStep, ManifestDesc, MessageDesc, SystemDesc};
use crate::save::channels::{ChannelCodec, LogCodec};
use crate::save::error::{Error, ErrorKind, Result};
use crate::storage::Topic;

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
        KeptStep::each_system(&KeptStep::list(entries), &mut |system| {
            let name = format!("{prefix}{}", system.full_name());
            instances.push((numbered(name, &mut counts), system));
        });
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
    // Each with the access of its first reader. It is `None` if it is not stored.
    let mut channels: Vec<(&Access, Option<ReadChannel>)> = Vec::new();
    for (name, system) in instances {
        for access in system.params().map(|param| &param.access) {
            let known = channels
                .iter()
                .position(|(first, _)| read_one_channel(first, access));
            if known.is_none() {
                let codec = match (access, Topic::of(access)) {
                    (
                        Access::Message {
                            message,
                            writes: false,
                        },
                        _,
                    ) => messages(message)?,
                    (_, Some(topic)) => log(topic, catalog),
                    _ => continue,
                };
                let readers = Vec::new();
                channels.push((access, codec.map(|codec| ReadChannel { codec, readers })));
            }
            let at = known.unwrap_or(channels.len() - 1);
            if let Some(channel) = &mut channels[at].1 {
                channel.readers.push(name.clone());
            }
        }
    }
    let mut channels: Vec<_> = channels
        .into_iter()
        .filter_map(|channel| channel.1)
        .collect();
    let codecs = channels.iter_mut().map(|channel| &mut channel.codec);
    let messages = codecs.filter(|codec| codec.topic().is_none());
    Names::settle(messages.map(|codec| codec.names_mut()));
    let names = |is_of_sort: fn(Option<Topic>) -> bool| {
        let codecs = channels.iter().map(|channel| &channel.codec);
        let codecs = codecs.filter(move |codec| is_of_sort(codec.topic()));
        codecs.map(|codec| codec.names())
    };
    Names::check_distinct("message", names(|topic| topic.is_none()))?;
    // An archetype that is read in this way may have no table, and then nothing else checks its name.
    let entered = names(|topic| matches!(topic, Some(Topic::Entered(_))));
    let left = names(|topic| matches!(topic, Some(Topic::Left(_))));
    Names::check_distinct("archetype", entered)?;
    Names::check_distinct("archetype", left)?;
    Ok(channels)
}

fn messages(message: &MessageDesc) -> Result<Option<Box<dyn ChannelCodec>>> {
    let MessageData(storage, _) = message.runtime.downcast_ref().expect("the derive wrote it");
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

/// `None` if the manifest has no such component or archetype, so that the log stays empty.
fn log(topic: Topic, catalog: &Catalog) -> Option<Box<dyn ChannelCodec>> {
    let mut codec = Codec::plain();
    codec.names = match topic {
        Topic::Removed(component) => catalog.components.get(&component.ty.id)?.names().clone(),
        Topic::Entered(Some(archetype)) | Topic::Left(Some(archetype)) => {
            catalog.archetypes.get(&archetype.ty.id)?.clone()
        }
        Topic::Entered(None) | Topic::Left(None) => Names::of::<AnyArchetype>(Naming::PLAIN),
    };
    Some(Box::new(LogCodec { topic, codec }))
}

fn read_one_channel(first: &Access, second: &Access) -> bool {
    let message = |access: &Access| match access {
        Access::Message {
            message,
            writes: false,
        } => Some(message.ty.id),
        _ => None,
    };
    match Topic::of(first).zip(Topic::of(second)) {
        Some((first, second)) => first.is(second),
        None => message(first).is_some() && message(first) == message(second),
    }
}

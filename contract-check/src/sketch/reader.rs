//! Turns a sketch into a subject.

use crate::subject::{Host, Reach, Subject};
use contracts_model::program::*;

pub fn subject(sketch: &str) -> Subject {
    let mut reader = Reader::default();
    for (line, text) in sketch.lines().enumerate() {
        reader.last = Span {
            line: line as u32 + 1,
            end_line: line as u32 + 1,
            ..Span::default()
        };
        let (head, body) = text.split_once('=').unwrap_or((text, ""));
        match head.split_whitespace().collect::<Vec<_>>().as_slice() {
            [] => {}
            ["reach"] => reader.reach(body),
            ["host"] => reader.host(body),
            [kind, name, parents @ ..] => reader.item(kind, name, parents, body),
            _ => panic!("unknown line: {text}"),
        }
    }
    reader.subject
}

#[derive(Default)]
struct Reader {
    subject: Subject,
    last: Span,
}

fn position<'a>(mut items: impl Iterator<Item = &'a Item>, name: &str) -> Option<usize> {
    items.position(|item| item.path.strip_prefix("game::") == Some(name))
}

impl Reader {
    fn span(&mut self) -> Span {
        self.last.column += 1;
        self.last.end_column = self.last.column + 1;
        self.last
    }

    fn waived<'a>(&mut self, word: &'a str) -> (&'a str, Vec<Waiver>) {
        let mut parts = word.split('@');
        let name = parts.next().unwrap();
        let waiver = |lint: &str| Waiver {
            lint: lint.into(),
            reason: String::new(),
            span: self.span(),
        };
        (name, parts.map(waiver).collect())
    }

    fn define(&mut self, name: &str) -> Item {
        Item {
            name: name.rsplit("::").next().unwrap().into(),
            path: format!("game::{name}"),
            file: "src/main.rs".into(),
            span: self.span(),
        }
    }

    fn archetype(&self, name: &str) -> Option<usize> {
        let archetypes = self
            .subject
            .program
            .archetypes
            .iter()
            .map(|each| &each.item);
        (name != "Any").then(|| position(archetypes, name).expect(name))
    }

    fn message(&self, name: &str) -> usize {
        position(self.subject.program.messages.iter().map(|x| &x.item), name).expect(name)
    }

    fn schedule(&self, name: &str) -> Option<usize> {
        position(self.subject.program.schedules.iter().map(|x| &x.item), name)
    }

    fn component(&mut self, name: &str) -> usize {
        let item = self.define(name);
        let components = &mut self.subject.program.components;
        position(components.iter().map(|each| &each.item), name).unwrap_or_else(|| {
            components.push(Component {
                item,
                tracked: false,
                sparse: false,
            });
            components.len() - 1
        })
    }

    fn resource(&mut self, name: &str) -> usize {
        let item = self.define(name);
        let resources = &mut self.subject.program.resources;
        position(resources.iter(), name).unwrap_or_else(|| {
            resources.push(item);
            resources.len() - 1
        })
    }

    fn item(&mut self, kind: &str, name: &str, parents: &[&str], body: &str) {
        let (name, waivers) = self.waived(name);
        let item = self.define(name);
        match kind {
            "message" => self
                .subject
                .program
                .messages
                .push(Message { item, waivers }),
            "manifest" => self.manifest(item, waivers, body),
            "schedule" => {
                let entries = body
                    .split_whitespace()
                    .map(|word| self.entry(word))
                    .collect();
                self.subject
                    .program
                    .schedules
                    .push(Schedule { item, entries });
            }
            "system" => {
                let params = body.split(',').enumerate().map(|(at, text)| Param {
                    name: ["a", "b", "c", "d"][at].into(),
                    text: text.trim().into(),
                    span: self.span(),
                    access: self.access(&text.split_whitespace().collect::<Vec<_>>()),
                });
                let phases = vec![Phase {
                    name: item.name.clone(),
                    params: params.collect(),
                }];
                let calls = body
                    .split([' ', ','])
                    .filter_map(|word| word.strip_prefix("view."));
                let calls = calls.map(String::from).collect();
                self.subject.program.systems.push(System {
                    item,
                    phases,
                    calls,
                    waivers,
                });
            }
            _ => {
                let archetype = Archetype {
                    item,
                    is_abstract: kind == "abstract",
                    parents: parents
                        .iter()
                        .filter_map(|name| self.archetype(name))
                        .collect(),
                    members: body
                        .split_whitespace()
                        .map(|word| self.member(word))
                        .collect(),
                    waivers,
                };
                self.subject.program.archetypes.push(archetype);
            }
        }
    }

    fn member(&mut self, word: &str) -> Member {
        let (word, waivers) = self.waived(word);
        let name = word.trim_end_matches('?');
        Member {
            component: self.component(name),
            required: name == word,
            accessor: name.to_lowercase(),
            span: self.span(),
            waivers,
        }
    }

    fn access(&mut self, words: &[&str]) -> Access {
        match *words {
            [] => Access::Nothing,
            [kind @ ("Res" | "ResMut" | "Res?"), name] => Access::Resource {
                resource: self.resource(name),
                writes: kind == "ResMut",
                optional: kind == "Res?",
            },
            [kind @ ("Reader" | "Writer"), name] => Access::Message {
                message: self.message(name),
                writes: kind == "Writer",
            },
            ["Spawner", name] => Access::Spawner {
                archetype: self.archetype(name).unwrap(),
            },
            [binding, ref terms @ ..] => Access::Query(Query {
                binding: self.archetype(binding),
                exact: terms.contains(&"exact"),
                view: terms.iter().any(|word| word.starts_with("view")),
                terms: terms.iter().filter_map(|word| self.term(word)).collect(),
            }),
        }
    }

    fn term(&mut self, word: &str) -> Option<Term> {
        let (sign, name) = word.split_at(1);
        let kind = match sign {
            "&" => TermKind::Read,
            "*" => TermKind::Write,
            "?" => TermKind::OptionalRead,
            "+" | "|" => TermKind::With,
            "!" => TermKind::Without,
            _ => return None,
        };
        Some(Term {
            kind,
            component: self.component(name),
            group: (sign == "|").into(),
        })
    }

    fn entry(&mut self, word: &str) -> Entry {
        let known = self.subject.program.systems.iter().map(|each| &each.item);
        let system = |name| position(known.clone(), name).expect(name);
        let step = match self.schedule(word) {
            Some(schedule) => Step::Schedule(schedule),
            None if word.contains('+') => Step::Parallel(word.split('+').map(system).collect()),
            None => Step::System(system(word)),
        };
        Entry {
            step,
            span: self.span(),
        }
    }

    fn manifest(&mut self, item: Item, waivers: Vec<Waiver>, body: &str) {
        let part = |at| body.split(';').nth(at).unwrap_or("").split_whitespace();
        let archetypes = part(0).map(|name| Listed {
            index: self.archetype(name).unwrap(),
            span: self.span(),
        });
        let archetypes = archetypes.collect();
        let systems = part(1).map(|word| self.entry(word)).collect();
        let fields = part(2).map(|word| Field {
            name: word.trim_end_matches('?').to_lowercase(),
            resource: self.resource(word.trim_end_matches('?')),
            optional: word.ends_with('?'),
            span: self.span(),
        });
        let fields = fields.collect();
        let schedules = part(3).map(|name| Listed {
            index: self.schedule(name).expect(name),
            span: self.span(),
        });
        let schedules = schedules.collect();
        let manifest = Manifest {
            item,
            archetypes,
            fields,
            systems,
            schedules,
            waivers,
        };
        self.subject.program.manifests.push(manifest);
    }

    /// Belongs to the last manifest.
    fn reach(&mut self, body: &str) {
        let mut reach = Reach {
            manifest: self.subject.program.manifests.len() - 1,
            ..Reach::default()
        };
        for part in body.split(',') {
            match *part.split_whitespace().collect::<Vec<_>>() {
                [] => continue,
                ["spawn", name] => reach.spawned.insert(self.archetype(name)),
                ["attach", to, name] => reach
                    .attached
                    .insert((self.archetype(to), self.component(name))),
                ["convert", from, to] => reach
                    .converted
                    .insert((self.archetype(from), self.archetype(to))),
                _ => panic!("unknown evidence: {part}"),
            };
        }
        self.subject.coverage.reach.push(reach);
    }

    /// Belongs to the last manifest.
    fn host(&mut self, body: &str) {
        let mut host = Host {
            manifest: self.subject.program.manifests.len() - 1,
            ..Host::default()
        };
        for part in body.split(',') {
            match *part.split_whitespace().collect::<Vec<_>>() {
                [] => {}
                ["load"] => host.loads = true,
                ["get", of, name] => host
                    .inspected
                    .extend([(self.archetype(of), self.component(name))]),
                ["view", of, name] => host
                    .viewed
                    .extend([(self.archetype(of), self.component(name))]),
                ["read", name] => host.received.extend([self.message(name)]),
                ["write", name] => host.sent.extend([self.message(name)]),
                ["run", name] => host.ran.extend([self.schedule(name).expect(name)]),
                _ => panic!("unknown evidence: {part}"),
            }
        }
        self.subject.coverage.hosts.push(host);
    }
}

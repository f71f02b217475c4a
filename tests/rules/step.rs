//! Random steps: systems with phases, alone or in `parallel(..)`. The build script uses this file too.

use fastrand::Rng;

/// How many types there are to use as a resource, a message or a shared value. Each serves as all
/// three, so that a rule cannot pass by looking at the type alone.
pub const VALUES: usize = 3;

/// How a manifest holds a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Missing,
    Plain,
    Optional,
}

#[derive(Clone, Copy, Debug)]
pub enum Param {
    /// An index into the scenario's queries.
    Query(usize),
    Resource {
        value: usize,
        writes: bool,
        optional: bool,
    },
    Message {
        value: usize,
        writes: bool,
    },
    Shared {
        value: usize,
    },
}

pub type Phase = Vec<Param>;
pub type System = Vec<Phase>;
/// One system, or the members of a parallel group.
pub type Step = Vec<System>;

/// The queries in one system, or each in a member of a parallel group.
#[allow(dead_code, reason = "the build script has no use for it")]
pub fn of_queries(queries: &[usize], parallel: bool) -> Step {
    let members = queries.chunks(if parallel { 1 } else { queries.len() });
    let phase = |queries: &[usize]| queries.iter().copied().map(Param::Query).collect();
    members.map(|queries| vec![phase(queries)]).collect()
}

/// How a phase's parameters are written. It must make no difference, so the oracle is not told.
pub enum Written {
    Plain(Param),
    /// A tuple or a struct, which may be empty.
    Group(Vec<Written>),
}

/// Puts random runs of the parameters into groups, nested up to `depth` deep.
///
/// A `Shared` stays outside: the build knows one only by how a signature spells it, and leaves
/// those in groups to `World::new`.
pub fn random_groups(rng: &mut Rng, mut params: &[Param], depth: usize) -> Vec<Written> {
    let mut written = Vec::new();
    while let [first, rest @ ..] = params {
        if depth == 0 || rng.bool() {
            written.push(Written::Plain(*first));
            params = rest;
        } else {
            let is_free = |param: &&Param| !matches!(param, Param::Shared { .. });
            let length = rng
                .usize(..3)
                .min(params.iter().take_while(is_free).count());
            let (inside, rest) = params.split_at(length);
            written.push(Written::Group(random_groups(rng, inside, depth - 1)));
            params = rest;
        }
    }
    written
}

/// For each kind of parameter, three steps with two of that kind: in one phase, in two phases, and in
/// two members of a group. Some get more parameters. `queries` are those that may be used.
pub fn random_steps(rng: &mut Rng, queries: &[usize]) -> Vec<Step> {
    let mut steps = Vec::new();
    for kind in 0..KINDS {
        for place in [Place::SamePhase, Place::NewPhase, Place::NewMember] {
            let value = rng.usize(..VALUES);
            let mut step = vec![vec![vec![random_param(rng, kind, value, queries)]]];
            let value = if rng.u8(..4) == 0 {
                rng.usize(..VALUES)
            } else {
                value
            };
            place.add(&mut step, random_param(rng, kind, value, queries));
            for _ in 0..rng.usize(..6).saturating_sub(2) {
                let (kind, value) = (rng.usize(..KINDS), rng.usize(..VALUES));
                let place = rng.choice([Place::SamePhase, Place::NewPhase, Place::NewMember]);
                place
                    .unwrap()
                    .add(&mut step, random_param(rng, kind, value, queries));
            }
            // So that the two are not always the first.
            step.iter_mut()
                .flatten()
                .for_each(|phase| rng.shuffle(phase));
            step.iter_mut().for_each(|system| rng.shuffle(system));
            rng.shuffle(&mut step);
            steps.push(step);
        }
    }
    steps
}

/// Where a parameter goes, seen from the last one of a step.
#[derive(Clone, Copy)]
enum Place {
    SamePhase,
    NewPhase,
    NewMember,
}

impl Place {
    fn add(self, step: &mut Step, param: Param) {
        let system = step.last_mut().unwrap();
        match self {
            Self::SamePhase => system.last_mut().unwrap().push(param),
            Self::NewPhase => system.push(vec![param]),
            Self::NewMember => step.push(vec![vec![param]]),
        }
    }
}

/// The number of arms in [`random_param`].
const KINDS: usize = 4;

fn random_param(rng: &mut Rng, kind: usize, value: usize, queries: &[usize]) -> Param {
    let (writes, optional) = (rng.bool(), rng.bool());
    match kind {
        0 => Param::Query(*rng.choice(queries).expect("some query compiles")),
        1 => Param::Resource {
            value,
            writes,
            optional,
        },
        2 => Param::Message { value, writes },
        3 => Param::Shared { value },
        _ => unreachable!(),
    }
}

//! Two players' squads, with spawns, despawns, states, keys, relations, logs and messages.

use ecs_runtime::prelude::*;
use ecs_runtime::save::Kept;
use ecs_runtime::{Left, Lookup};
use serde::{Deserialize, Serialize};

/// What each player presses in this frame.
#[derive(Message, Clone, Serialize, Deserialize)]
pub struct Press {
    pub player: u8,
    pub button: u8,
}

#[derive(Message, Clone, Serialize, Deserialize)]
struct Hit(Entity<dyn Soldier>);

#[derive(Component, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(indexed)]
struct Team(u8);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(tracked)]
struct Health(u8);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(relation(acyclic))]
struct Follows(Entity<dyn Soldier>);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Ready;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(tracked, sparse)]
struct Stunned(u8);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(relation)]
struct Chases(Entity<dyn Soldier>);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Range(f32);

#[archetype]
trait Soldier {
    fn team(&self) -> &Team;
    fn health(&self) -> &Health;
    fn follows(&self) -> Option<&Follows>;
    #[one_of(stance)]
    fn ready(&self) -> Option<&Ready>;
    #[one_of(stance)]
    fn stunned(&self) -> Option<&Stunned>;
}

#[archetype]
trait Missile {
    fn chases(&self) -> &Chases;
    fn range(&self) -> &Range;
}

/// It is in the checksum, so a log or a filter that went wrong shows there.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub fallen: usize,
    pub recovered: usize,
    pub wounded: usize,
    pub missiles_gone: usize,
    pub hits: usize,
}

/// From this recruit on, `recruit` uses a `Local`, which no restore rewinds.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct BugFrom(pub u32);

#[system]
fn recruit(
    mut presses: MessageReader<Press>,
    teams: Lookup<dyn Soldier, Team>,
    mut soldiers: Spawner<dyn Soldier>,
    mut recruits: Kept<u32>,
    mut recruits_in_all_timelines: Local<u32>,
    bug_from: Res<BugFrom>,
) {
    for &Press { player, button } in presses.read() {
        let squad = teams.of(&Team(player));
        if button < 2 && squad.clone().count() < 6 {
            *recruits += 1;
            *recruits_in_all_timelines += 1;
            let count = match *recruits < bug_from.0 {
                true => *recruits,
                false => *recruits_in_all_timelines,
            };
            let health = Health(1 + (count % 3) as u8);
            soldiers.spawn((Team(player), health, squad.last().map(Follows), Ready));
        }
    }
}

#[system]
fn fire(
    mut presses: MessageReader<Press>,
    teams: Lookup<dyn Soldier, Team>,
    mut missiles: Spawner<dyn Missile>,
) {
    for &Press { player, button } in presses.read().filter(|press| press.button >= 2) {
        if let Some(target) = teams.of(&Team(1 - player)).nth(usize::from(button % 3)) {
            missiles.spawn((Chases(target), Range(f32::from(button))));
        }
    }
}

#[each(dyn Missile)]
fn fly(
    missile: Entity<dyn Missile>,
    chases: &Chases,
    range: &mut Range,
    mut hits: MessageWriter<Hit>,
    mut commands: Commands,
) {
    range.0 -= 0.9;
    if range.0 < 0.0 {
        hits.write(Hit(chases.0));
        commands.despawn(missile);
    }
}

/// It runs before `fly`, so each snapshot may hold hits that it has yet to read.
#[system]
fn wound(
    mut hits: MessageReader<Hit>,
    mut healths: Query<dyn Soldier, &mut Health>,
    followers: Lookup<dyn Soldier, Follows>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    for &Hit(soldier) in hits.read() {
        let Some(health) = healths.get_mut(soldier).filter(|health| health.0 > 0) else {
            continue;
        };
        health.0 -= 1;
        score.hits += 1;
        for follower in followers.descendants(&soldier).take(2) {
            commands.insert(follower, Stunned(3));
        }
        if health.0 == 0 {
            commands.despawn(soldier);
        }
    }
}

#[each(dyn Soldier)]
fn recover(soldier: Entity<dyn Soldier>, stunned: &mut Stunned, mut commands: Commands) {
    stunned.0 -= 1;
    if stunned.0 == 0 {
        commands.insert(soldier, Ready);
    }
}

#[system]
fn keep_score(
    mut fallen: Left<dyn Soldier>,
    mut missiles_gone: Left<dyn Missile>,
    mut recovered: Removed<Stunned>,
    wounded: Query<dyn Soldier, (), Changed<Health>>,
    mut score: ResMut<Score>,
) {
    score.fallen += fallen.read().count();
    score.missiles_gone += missiles_gone.read().count();
    score.recovered += recovered.read().count();
    score.wounded += wounded.count();
}

#[manifest(
    archetypes(Soldier, Missile),
    systems(keep_score, parallel(recruit, fire), wound, fly, recover)
)]
pub struct Battle {
    pub score: Score,
    pub bug_from: BugFrom,
}

//! How people arrive, work and leave.

use ecs_runtime::{Lookup, prelude::*};

use crate::Dice;
use crate::archetypes::{Citizen, Residential, Workplace};
use crate::components::*;
use crate::grid::around;

/// In percent, for each vacancy and tick.
const MOVE_IN_CHANCE: u8 = 50;
const LONGEST_COMMUTE: i32 = 4;

/// Counts room and residents, and marks the homes with some to spare. If there is too little, the
/// last to have come leave the city.
#[each(dyn Residential)]
pub fn residents(
    home: Entity<dyn Residential>,
    lot: &Development,
    residence: &mut Residence,
    advertised: Option<&Vacancies>,
    tenants: Lookup<dyn Citizen, Residency>,
    mut commands: Commands,
) {
    let mut tenants = tenants.of(&home);
    residence.room = lot.places();
    residence.residents = tenants.by_ref().take(residence.room as usize).count() as u32;
    tenants.for_each(|evicted| commands.despawn(evicted));
    match (residence.residents < residence.room, advertised) {
        (true, None) => commands.insert(home, Vacancies),
        (false, Some(_)) => commands.remove::<Vacancies>(home),
        _ => {}
    }
}

/// Counts posts and staff. If there are too few posts, the last to have been hired are laid off.
#[each(dyn Workplace)]
pub fn jobs(
    workplace: Entity<dyn Workplace>,
    lot: &Development,
    employer: &mut Employer,
    workers: Lookup<dyn Citizen, Job>,
    mut commands: Commands,
) {
    let mut workers = workers.of(&workplace);
    employer.posts = lot.places();
    employer.staff = workers.by_ref().take(employer.posts as usize).count() as u32;
    workers.for_each(|laid_off| commands.remove::<Job>(laid_off));
}

/// Newcomers move into spare rooms.
#[each(dyn Residential, filter = With<Vacancies>)]
pub fn vacancy(
    home: Entity<dyn Residential>,
    residence: &mut Residence,
    mut dice: ResMut<Dice>,
    mut citizens: Spawner<dyn Citizen>,
) {
    for _ in residence.residents..residence.room {
        if dice.percent(MOVE_IN_CHANCE) {
            let age = dice.roll(1..=100);
            let status = match age {
                ..16 => CitizenStatus::AtSchool,
                16..65 => CitizenStatus::Unemployed,
                65.. => CitizenStatus::Retired,
            };
            citizens.spawn((CitizenInfo { age }, status, Residency(home)));
            residence.residents += 1;
        }
    }
}

/// Whoever has lost a job is unemployed, and the unemployed take the free post nearest to home.
#[each(dyn Citizen, filter = Without<Job>)]
pub fn employment(
    citizen: Entity<dyn Citizen>,
    status: &mut CitizenStatus,
    residency: &Residency,
    workplaces: Lookup<dyn Workplace, GridPosition>,
    homes: Query<dyn Residential, &GridPosition>,
    mut employers: Query<dyn Workplace, &mut Employer>,
    mut commands: Commands,
) {
    if *status == CitizenStatus::Employed {
        *status = CitizenStatus::Unemployed;
    }
    if *status == CitizenStatus::Unemployed
        && let Some(&home) = homes.get(residency.0)
    {
        for workplace in around(workplaces, home, LONGEST_COMMUTE) {
            if let Some(employer) = employers.get_mut(workplace)
                && employer.staff < employer.posts
            {
                employer.staff += 1;
                *status = CitizenStatus::Employed;
                commands.insert(citizen, Job(workplace));
                break;
            }
        }
    }
}

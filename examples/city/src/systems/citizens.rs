//! How people arrive, work and leave.

use ecs_runtime::prelude::*;

use crate::archetypes::{Citizen, Residential, Workplace};
use crate::components::*;
use crate::{Dice, Grid};

/// In percent, for each vacancy and tick.
const MOVE_IN_CHANCE: u8 = 50;
const LONGEST_COMMUTE: i32 = 4;

/// Counts posts and staff, and lays off whoever's post is gone.
#[system]
pub fn jobs(
    mut workplaces: Query<dyn Workplace, (&mut Employer, &Development)>,
    mut workers: Query<dyn Citizen, (Entity, &Job, &mut CitizenStatus)>,
    mut commands: Commands,
) {
    for (employer, lot) in &mut workplaces {
        employer.posts = lot.places();
        employer.staff = 0;
    }
    for (worker, job, status) in &mut workers {
        match workplaces.get_mut(job.0) {
            Some((employer, _)) if employer.staff < employer.posts => employer.staff += 1,
            _ => {
                commands.remove::<Job>(worker);
                *status = CitizenStatus::Unemployed;
            }
        }
    }
}

/// Counts room and residents, evicts whoever's room is gone, and marks the homes with some to spare.
#[system]
pub fn residents(
    mut homes: Query<dyn Residential, (Entity, &mut Residence, &Development)>,
    advertised: Query<dyn Residential, (), With<Vacancies>>,
    tenants: Query<dyn Citizen, (Entity, &Residency)>,
    mut commands: Commands,
) {
    for (_, residence, lot) in &mut homes {
        residence.room = lot.places();
        residence.residents = 0;
    }
    for (tenant, residency) in &tenants {
        match homes.get_mut(residency.0) {
            Some((_, home, _)) if home.residents < home.room => home.residents += 1,
            _ => commands.remove::<Residency>(tenant),
        }
    }
    for (home, residence, _) in &homes {
        let has_room = residence.residents < residence.room;
        match (has_room, advertised.contains(home)) {
            (true, false) => commands.insert(home, Vacancies),
            (false, true) => commands.remove::<Vacancies>(home),
            _ => {}
        }
    }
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

/// Whoever has no home gives up any job, and leaves the city.
#[each(dyn Citizen, filter = Without<Residency>)]
pub fn homelessness(
    citizen: Entity<dyn Citizen>,
    job: Option<&Job>,
    mut employers: Query<dyn Workplace, &mut Employer>,
    mut commands: Commands,
) {
    if let Some(employer) = job.and_then(|job| employers.get_mut(job.0)) {
        employer.staff -= 1;
    }
    commands.despawn(citizen);
}

/// The unemployed take the free post that is nearest to home.
#[each(dyn Citizen, filter = Without<Job>)]
pub fn employment(
    citizen: Entity<dyn Citizen>,
    status: &mut CitizenStatus,
    residency: &Residency,
    grid: Res<Grid>,
    homes: Query<dyn Residential, &GridPosition>,
    mut employers: Query<dyn Workplace, (Entity, &mut Employer)>,
    mut commands: Commands,
) {
    if *status == CitizenStatus::Unemployed
        && let Some(&home) = homes.get(residency.0)
    {
        for occupant in grid.around(home, LONGEST_COMMUTE) {
            if let Some((workplace, employer)) = employers.get_mut(occupant)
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

//! rustc decides which types are the same, whatever their names.

use ecs_runtime::prelude::*;

use self::land::{Speed as Pace, Unit as Walker};

/// The two modules are alike to the line and column.
macro_rules! realm {
    ($name:ident) => {
        mod $name {
            use ecs_runtime::prelude::*;

            #[derive(Component)]
            pub struct Speed(pub u32);

            #[derive(Resource)]
            pub struct Boost(pub u32);

            #[archetype]
            pub trait Unit {
                fn speed(&self) -> &Speed;
            }

            #[each(dyn Unit)]
            pub fn hasten(speed: &mut Speed, boost: ResMut<Boost>) {
                speed.0 += boost.0;
            }
        }
    };
}

realm!(land);
realm!(sea);

type Knots = sea::Speed;

/// Requires one `Speed`, and allows the other.
#[archetype]
trait Duck: Walker {
    fn pace(&self) -> &Pace;
    fn knots(&self) -> Option<&Knots>;
}

#[each(dyn Duck)]
fn swap(pace: &mut crate::identity::land::Speed, knots: &mut Knots) {
    std::mem::swap(&mut pace.0, &mut knots.0);
}

#[manifest(
    archetypes(Walker, sea::Unit, Duck),
    systems(parallel(land::hasten, sea::hasten), swap)
)]
struct Coast(land::Boost, sea::Boost);

#[test]
fn one_name_can_be_two_types_and_two_names_one() {
    let mut world = World::new(Coast(land::Boost(10), sea::Boost(100)));
    let duck = world
        .spawner::<dyn Duck>()
        .spawn((land::Speed(1), sea::Speed(2)));
    let boat = world.spawner::<dyn sea::Unit>().spawn(sea::Speed(3));
    world.tick().unwrap();
    let view = world.view(duck).unwrap();
    assert_eq!((view.pace().0, view.knots().unwrap().0), (2, 11));
    assert_eq!(world.get::<Knots>(boat).unwrap().0, 103);
}

#[test]
fn raw_and_accented_names_work() {
    #[derive(Component)]
    struct Größe(u8);

    #[archetype]
    trait Bâtiment {
        fn r#type(&self) -> &Größe;
    }

    #[each(dyn Bâtiment)]
    fn r#move(größe: &mut Größe) {
        größe.0 += 1;
    }

    #[manifest(archetypes(Bâtiment), systems(r#move))]
    struct Ville;

    let mut world = World::new(Ville);
    let building = world.spawner::<dyn Bâtiment>().spawn(Größe(1));
    world.tick().unwrap();
    assert_eq!(world.view(building).unwrap().r#type().0, 2);
}

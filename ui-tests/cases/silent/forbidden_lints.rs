//! What the hygiene matrix's example lacks: code that lints would object to, were it not for the macros.

#![deny(warnings)]

fn main() {
    forbidding::run();
}

/// The macros allow none of these.
pub mod forbidding {
    #![forbid(dead_code, deprecated, private_bounds, private_interfaces)]
    #![forbid(clippy::type_complexity, clippy::unused_self)]
    #![forbid(clippy::needless_pass_by_value, clippy::trivially_copy_pass_by_ref)]

    use ecs_runtime::prelude::*;

    #[derive(Component, Clone, Copy)]
    struct Secret(u8);

    #[derive(Component)]
    struct NeverMade;

    /// Deprecating a component takes no `allow`.
    #[derive(Component)]
    #[deprecated]
    pub struct Old;

    /// It is public, and its component is not.
    #[archetype]
    pub trait Spy {
        fn secret(&self) -> &Secret;

        fn copy(&self) -> Secret {
            Secret(self.secret().0)
        }
    }

    #[archetype]
    trait NeverUsed {
        fn never_made(&self) -> &NeverMade;

        fn never_called(&self) -> u8 {
            only_called_there()
        }

        fn generic<T: Default>(&self) -> T {
            T::default()
        }
    }

    fn only_called_there() -> u8 {
        0
    }

    #[each(dyn Spy)]
    fn many(
        secret: &Secret,
        a: Local<u8>,
        b: Local<u8>,
        c: Local<u8>,
        g: Local<Vec<Vec<Box<(u8, u8, (u8, u8, u8, u8))>>>>,
    ) {
        let again: &Vec<Vec<Box<(u8, u8, (u8, u8, u8, u8))>>> = &g;
        assert!(again.is_empty() && [*a, *b, *c] == [secret.0; 3]);
    }

    #[derive(Default)]
    struct Audit;

    #[system]
    impl Audit {
        #[phase]
        fn count(&mut self, spies: Query<dyn Spy>) {
            assert_eq!(self.expected(), spies.count());
        }

        fn expected(&self) -> usize {
            1
        }
    }

    #[manifest(archetypes(Spy), systems(many, Audit))]
    struct Agency;

    pub(crate) fn run() {
        let mut world = World::new(Agency);
        world.spawner::<dyn Spy>().spawn(Secret(0));
        assert!(world.tick().is_ok());
    }
}

/// A definition is no use.
pub mod deprecating {
    use ecs_runtime::prelude::*;

    #[derive(Resource, Message)]
    #[deprecated]
    pub struct Time<T>(pub T);

    #[derive(Resource)]
    pub struct Score;

    #[derive(Component)]
    pub struct Hull;

    #[archetype]
    #[deprecated]
    pub trait Ship {
        fn hull(&self) -> &Hull;
    }

    #[archetype]
    pub trait Station {
        #[deprecated]
        fn old(&self) {}
    }

    #[system]
    #[deprecated]
    pub fn idle() {}

    #[derive(Default)]
    pub struct Census;

    #[system]
    impl Census {
        #[phase]
        #[deprecated]
        fn count(&mut self) {}
    }

    #[schedule(Census)]
    #[deprecated]
    pub struct Frame;

    #[manifest]
    #[deprecated]
    pub struct Space;

    #[manifest]
    pub struct Port {
        #[deprecated]
        pub score: Score,
    }
}

/// The user's own expectations are still met.
pub mod expecting {
    use ecs_runtime::prelude::*;

    #[archetype]
    trait Ship {
        #[expect(dead_code)]
        fn never_called(&self) {}
    }

    #[system]
    #[expect(clippy::missing_panics_doc)]
    pub fn check(ships: Query<AnyArchetype, ()>) {
        assert_eq!(ships.count(), 0);
    }
}

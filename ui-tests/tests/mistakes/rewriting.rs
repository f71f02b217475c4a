//! Other macros can change an item after ours have read it. What is then unsound must be refused.

use crate::scratch::{Scratch, manifest, runtime};

const MACROS: &str = r#"
use proc_macro::{TokenStream, TokenTree};
use std::sync::atomic::{AtomicUsize, Ordering};

/// `#[replace("old", "new")]`
#[proc_macro_attribute]
pub fn replace(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let words = Vec::from_iter(arguments.into_iter().map(|word| word.to_string().replace('"', "")));
    item.to_string().replacen(&words[0], &words[2], 1).parse().unwrap()
}

/// `fickle!({ A } { B } { B })` is one of them after the other, and then the last for good. Calls
/// with the same number of choices count together.
#[proc_macro]
pub fn fickle(choices: TokenStream) -> TokenStream {
    static USES: [AtomicUsize; 32] = [const { AtomicUsize::new(0) }; 32];
    let uses = &USES[choices.clone().into_iter().count()];
    let choice = choices.into_iter().take(uses.fetch_add(1, Ordering::Relaxed) + 1).last();
    let Some(TokenTree::Group(choice)) = choice else { unreachable!() };
    choice.stream()
}
"#;

const COMMON: &str = "#![forbid(unsafe_code)] #![allow(unused)]
use {ecs_runtime::{Bundle, SystemParam, prelude::*}, meddler::*};
#[derive(Resource)] struct Flag(u8);
#[derive(Resource)] struct Seed(u128);
#[derive(Component)] struct Hull(u32);
#[archetype] trait Armoured { fn hull(&self) -> &Hull; }
";

/// Each with words of its error.
#[rustfmt::skip]
const REFUSED: [(&str, &str, &str); 17] = [
    ("packed", "#[manifest] #[replace(\"struct\", \"#[repr(packed)] struct\")] struct Game(Flag, Seed);", "packed struct is unaligned"),
    ("other_type", "#[manifest] #[replace(\"Seed\", \"Flag\")] struct Game(Seed);", "mismatched types"),
    ("boxed", "#[manifest] #[replace(\"Seed\", \"Box<Seed>\")] struct Game(Seed);", "mismatched types"),
    ("shifted", "#[manifest] #[replace(\"Seed\", \"Flag, Seed\")] struct Game(Seed);", "mismatched types"),
    ("fickle_field", "#[manifest] struct Game(fickle!({ Flag } { Seed }));", "mismatched types"),
    ("added_parent", "#[archetype] #[replace(\"Row\", \"Row + Armoured\")] trait Ghost {}", "Armoured"),
    ("boxed_in_bundle", "#[derive(Bundle)] #[replace(\"Hull\", \"Box<Hull>\")] struct Kit(Hull);", "mismatched types"),
    ("added_to_bundle", "#[derive(Bundle)] #[replace(\"Hull\", \"Hull, String\")] struct Kit(Hull);", "pattern"),
    ("fickle_in_bundle", "#[derive(Bundle)] struct Kit(fickle!({ Hull } { Hull } { Box<Hull> }));", "mismatched types"),
    ("packed_bundle", "#[derive(Bundle)] #[replace(\"struct\", \"#[repr(packed)] struct\")] struct Kit(Hull);", "packed struct is unaligned"),
    ("bundle_with_drop", "#[derive(Bundle)] struct Kit(Hull); impl Drop for Kit { fn drop(&mut self) {} }", "`Drop`"),
    ("lasting_field", "type Lasting = Res<'static, Seed>; #[derive(SystemParam)] struct Loan(Lasting);", "lifetime may not live long enough"),
    ("lasting_bound", "#[derive(SystemParam)] struct Loan<'w: 'static>(Res<'w, Seed>);", "lifetime bound not satisfied"),
    ("other_parameter", "#[derive(SystemParam)] #[replace(\"Res\", \"ResMut\")] struct Loan<'w>(Res<'w, Seed>);", "mismatched types"),
    ("forged_member", "use ecs_runtime::__private::*; #[system] fn idle() {} struct Forged; impl InParallel for Forged { const __MEMBER: &'static SystemDesc = <idle as System>::__DESC; }", "requires an `unsafe impl`"),
    ("and_in_field", "#[derive(SystemParam)] struct Loan<'w>(Local<'w, [u8; 1 & 1]>); #[each(dyn Armoured, partitioned)] fn race(_: Loan) {}", "`partitioned` system cannot take"),
    ("borrow_added", "type Own = Local<'static, u8>; #[derive(SystemParam)] #[replace(\"Own\", \"Local<'w, u8>\")] struct Loan<'w>(Own, Res<'w, Seed>);", "lifetime may not live long enough"),
];

/// A line in which just the `n`th expansion of a field's type is one that threads can share.
fn fickle_partition(n: usize) -> String {
    let writes = "{ ResMut<'w, Seed> } ";
    let choices = format!("{}{{ Res<'w, Seed> }} {writes}", writes.repeat(n));
    format!(
        "#[derive(SystemParam)] struct Loan{n}<'w>(fickle!({choices})); \
        #[each(dyn Armoured, partitioned)] fn race{n}(_: Loan{n}) {{}}\n"
    )
}

/// More than the derive writes a field's type.
const EXPANSIONS: usize = 16;

/// The function and the code that fetches its parameters see a `ResMut`, and the descriptor a `Res`.
const FICKLE_PARAMETER: &str = "
#[system] fn alias(_read: Res<Seed>, _write: fickle!({ ResMut<Seed> } { Res<Seed> } { ResMut<Seed> })) {}
#[manifest(systems(alias))] struct Game(Seed);
fn main() { World::new(Game(Seed(0))); }";

/// A harmless attribute is no obstacle, whatever the archetype is called.
const HARMLESS: &str = "
#[archetype] #[replace(\"nothing\", \"nothing\")] trait A: Armoured {}
#[manifest(archetypes(A))] #[replace(\"struct\", \"#[repr(C)] struct\")] struct Game(Flag, Seed);
fn main() {
    let mut world = World::new(Game(Flag(0), Seed(0)));
    let a = world.spawner::<dyn A>().spawn(Hull(3));
    assert_eq!(world.view(a).map(|a| (&a as &dyn A).hull().0), Some(3));
}";

#[test]
fn safety_does_not_rest_on_what_the_macros_read() {
    let scratch = Scratch::new("rewriting");
    let dependencies = format!(
        "ecs-runtime = {{ {} }}\nmeddler.path = \"meddler\"",
        runtime()
    );
    let rest = format!("[dependencies]\n{dependencies}\n[workspace]");
    scratch.write("Cargo.toml", &manifest("rewriting", 2024, &rest));
    scratch.write(
        "meddler/Cargo.toml",
        &manifest("meddler", 2024, "[lib]\nproc-macro = true"),
    );
    scratch.write("meddler/src/lib.rs", MACROS);
    let write = |name, items: &str| {
        scratch.write(&format!("src/bin/{name}.rs"), &format!("{COMMON}{items}"))
    };

    for (name, items, _) in REFUSED {
        write(name, &format!("{items} fn main() {{}}"));
    }
    let races = String::from_iter((0..EXPANSIONS).map(fickle_partition));
    write("fickle_partition", &format!("{races} fn main() {{}}"));
    let (_, output) = scratch.cargo("check --keep-going --message-format=short", &[]);
    for n in 0..EXPANSIONS {
        let line = format!("fickle_partition.rs:{}:", COMMON.lines().count() + 1 + n);
        assert!(output.contains(&line), "{line}\n{output}");
    }
    for (name, _, words) in REFUSED {
        let file = format!("{}{name}.rs:", std::path::MAIN_SEPARATOR);
        let mut lines = output.lines();
        assert!(
            lines.any(|line| line.contains(&file) && line.contains(words)),
            "{name}:\n{output}"
        );
    }

    write("fickle_parameter", FICKLE_PARAMETER);
    let (succeeded, output) = scratch.cargo("run --bin fickle_parameter", &[]);
    assert!(
        !succeeded && output.contains("does not name the same type each time"),
        "{output}"
    );

    write("harmless", HARMLESS);
    scratch.assert_silent("run --bin harmless", &[]);
}

/// There `dyn ::Armoured` is a path, so a module called `dyn` could give the descriptor one parent
/// and the trait another.
#[test]
fn a_parent_is_the_same_trait_in_the_2015_edition() {
    const PROGRAM: &str = "#![allow(keyword_idents, dead_code)]
        extern crate ecs_runtime;
        use ecs_runtime::prelude::*;
        #[derive(Component)] pub struct Hull(u32);
        #[archetype(abstract)] pub trait Armoured { fn hull(&self) -> &Hull; }
        #[archetype(abstract)] pub trait Bare {}
        mod dyn { pub type Armoured = dyn (::Bare); }
        #[archetype] trait Ship: ::Armoured {}
        #[manifest(archetypes(::Ship))] struct Game;
        fn main() {
            let mut world = World::new(Game);
            let ship = world.spawner::<dyn Ship>().spawn(Hull(3));
            assert!(world.contains(ship.upcast::<dyn Armoured>()));
        }";
    let scratch = Scratch::new("old_edition");
    let rest = format!(
        "[dependencies]\necs-runtime = {{ {} }}\n[workspace]",
        runtime()
    );
    scratch.write("Cargo.toml", &manifest("old_edition", 2015, &rest));
    scratch.write("src/main.rs", PROGRAM);
    scratch.assert_silent("run", &[]);
}

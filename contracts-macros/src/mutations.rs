//! No input makes a macro panic: seeded mutations of valid items go through every macro.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use crate::attribute::Attribute;
use crate::derive::{self, Kind};
use crate::grouped;
use crate::system::Form;
use crate::tokens::{mentions, regroup};
use crate::waiver::move_below_owner;

type Macro = fn(TokenStream, TokenStream) -> TokenStream;

/// Each macro, with valid arguments and a valid item.
#[rustfmt::skip]
fn samples() -> Vec<(Macro, TokenStream, TokenStream)> {
    let waiver = quote!(#[contract(allow(dead_optional, never_spawned, reason = "why"))]);
    vec![
        (|arguments, item| Attribute::Archetype.expand(arguments, item), quote!(abstract, crate = a::b), quote! {
            #waiver #[history(rename = "ship", discard = "old")]
            pub trait Ship: Placed + self::Armed {
                #waiver fn hull(&self) -> &Hull;
                fn r#home(&self) -> Option<&Link<dyn Home>>;
                fn scaled<N>(&self, other: &Self) -> impl Sized { 1 }
            }
        }),
        (|arguments, item| Attribute::System(Form::System).expand(arguments, item), quote!(), quote! {
            #waiver pub(crate) fn fire<'w>(
                mut ships: Query<'w, dyn Ship, (&Hull, Entity), Or<(With<A>, Added<B>)>>,
                (a, b): Res<Time>,
            ) -> Result<(), &'static str> { ships.iter().map(Ship::hull); }
        }),
        (|arguments, item| Attribute::System(Form::System).expand(arguments, item), quote!(), quote! {
            impl Census {
                #[before] fn open(&mut self) {}
                #[phase] fn count(&mut self, ships: Query<dyn Ship>) -> SystemResult { Ok(()) }
                #[after] fn close(&self, fleet: Shared<Fleet>) {}
            }
        }),
        (|arguments, item| Attribute::System(Form::Each).expand(arguments, item),
            quote!(dyn Ship, filter = (Without<A>, Exact), partitioned),
            quote!(#[inline] fn advance(position: &mut Position, time: Res<Time>) {})),
        (|arguments, item| Attribute::System(Form::EachBlock).expand(arguments, item), quote!(AnyArchetype),
            quote!(fn drag(#[cfg(test)] a: &mut [A], #[cfg_attr(unix, cfg(false))] b: &[B]) {})),
        (|arguments, item| Attribute::Schedule.expand(arguments, item),
            quote!(r#move, parallel(a::b, Census), Nested<u8>), quote!(pub struct Frame;)),
        (|arguments, item| Attribute::Manifest.expand(arguments, item),
            quote!(archetypes(Ship, dyn a::Wreck), systems(fire, parallel(a, b), #[cfg(false)] c), schedules(Frame)),
            quote!(#waiver #[repr(C)] pub struct Space { time: Time, radio: Option<Radio> })),
        (|arguments, item| Attribute::System(Form::System).expand(arguments, item), quote!(), quote! {
            fn any<'w, A: Archetype + ?Sized, const N: usize>(all: (Query<'w, A>, Entities)) -> bool
            where A: Declares<Hull> { true }
        }),
        (|arguments, item| Attribute::System(Form::System).expand(arguments, item), quote!(),
            quote!(impl<T: Default> Count<T> where T: Send { #[phase] fn go(&mut self, gone: Removed<T>) {} })),
        (|arguments, item| Attribute::System(Form::Each).expand(arguments, item), quote!(A, partitioned),
            quote!(fn cool<A: ?Sized, T>(both: (&mut Cooldown<T>, Has<Frozen>)) -> Fallible {})),
        (|arguments, item| Attribute::Manifest.expand(arguments, item), quote! {
            systems(when(a::any::<dyn Ship, 3>, repeat(due, cool::<_, { N }>), without(Frame, b, c<T>))),
            on_load(parallel(Count<u8>, d::<true, 'x'>))
        }, quote!(struct Game;)),
        (|_, item| grouped::expand(grouped::Kind::Bundle, item), quote!(), quote! {
            #[bundle(crate = a)] #[repr(C)]
            pub struct Kit<T: Send = u8, const N: usize = 1>(T, Option<Hull>) where T: Sync;
        }),
        (|_, item| grouped::expand(grouped::Kind::SystemParam, item), quote!(), quote! {
            #[system_param(crate = a)]
            struct Armoury<'w, A: ?Sized> { r#in: Query<'w, A, &'static Hull>, pair: (Res<'w, Time>, ()) }
        }),
        (move_below_owner, quote!(allow(dead_optional)), quote!(#[doc = ""] #[system] fn idle() {})),
        (|_, item| derive::expand(Kind::Component, item), quote!(), quote! {
            #[component(tracked, sparse, crate = a)] #[history(opaque, alias = "a")]
            struct Cooldown<'a, T: Copy = u8, const N: usize = 1>(&'a T) where T: Send;
        }),
        (|_, item| derive::expand(Kind::Resource, item), quote!(), quote!(#[history(transient)] enum Mode { A, B(u8) })),
        (|_, item| derive::expand(Kind::Message, item), quote!(), quote!(#waiver struct Shot { at: Entity })),
    ]
}

fn collect(tokens: TokenStream, pool: &mut Vec<TokenTree>) {
    for token in tokens {
        if let TokenTree::Group(group) = &token {
            collect(group.stream(), pool);
        }
        pool.push(token);
    }
}

/// Makes one change, at some depth.
fn mutate(tokens: TokenStream, pool: &[TokenTree], rng: &mut Rng) -> TokenStream {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    let (at, other) = (
        rng.usize(..=tokens.len()),
        rng.choice(pool).unwrap().clone(),
    );
    let groups = tokens
        .iter_mut()
        .filter(|token| matches!(token, TokenTree::Group(_)));
    if let Some(token) = rng
        .choice(groups.collect::<Vec<_>>())
        .filter(|_| rng.u8(..3) != 0)
    {
        if let TokenTree::Group(group) = token {
            *token = regroup(group, mutate(group.stream(), pool, rng));
        }
        return tokens.into_iter().collect();
    }
    let span = at..tokens.len().min(at + rng.usize(1..4));
    match rng.u8(..6) {
        0 => tokens.truncate(at),
        1 => drop(tokens.drain(span)),
        2 => tokens.insert(at, other),
        3 => drop(tokens.splice(at..tokens.len().min(at + 1), [other])),
        4 => drop(tokens.splice(at..at, tokens[span].to_vec())),
        // What a `macro_rules!` fragment looks like.
        _ => {
            let fragment = Group::new(Delimiter::None, tokens.drain(span).collect());
            tokens.insert(at, fragment.into());
        }
    }
    tokens.into_iter().collect()
}

#[test]
fn the_samples_are_valid() {
    for (expand, arguments, item) in samples() {
        let output = expand(arguments, item);
        assert!(!mentions(&output, &["compile_error"]), "{output}");
    }
}

/// Set `MUTATIONS` for a longer run.
#[test]
fn no_mutation_panics() {
    let count = std::env::var("MUTATIONS").map_or(10_000, |count| count.parse().unwrap());
    let (samples, mut pool) = (samples(), Vec::new());
    let extra = quote!(async unsafe const extern "C" for where Self _ ! ? * 0 1.5 'x' b"" "" r#fn é union Clone);
    collect(extra, &mut pool);
    for (_, arguments, item) in &samples {
        collect(quote!(#arguments #item), &mut pool);
    }
    let mut refused = 0;
    for seed in 0..count {
        let rng = &mut Rng::with_seed(seed);
        let (mut expand, mut arguments, mut item) = rng.choice(&samples).unwrap().clone();
        if rng.u8(..10) == 0 {
            expand = rng.choice(&samples).unwrap().0;
        }
        for _ in 0..rng.u8(1..4) {
            let part = if rng.u8(..4) == 0 {
                &mut arguments
            } else {
                &mut item
            };
            *part = mutate(part.clone(), &pool, rng);
        }
        let output = catch_unwind(AssertUnwindSafe(|| expand(arguments.clone(), item.clone())));
        let output = output.unwrap_or_else(|_| panic!("seed {seed}: ({arguments}) on {item}"));
        refused += u64::from(mentions(output, &["compile_error"]));
    }
    // Both the errors and the emitters have had their share.
    assert!(
        (count / 10..count * 9 / 10).contains(&refused),
        "{refused} were refused"
    );
}

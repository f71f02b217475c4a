//! `#[derive(Bundle)]`.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::Group;
use crate::errors::Errors;
use crate::parts::Field;
use crate::runtime::Runtime;
use crate::tokens::{Extent, spanning, spelling, type_arguments};

/// The widest tuple that is a bundle.
const WIDTH: usize = 16;

pub(super) fn validate(group: &Group<'_>, errors: &mut Errors) {
    let name = &group.name;
    if let Some(lifetime) = group.lifetimes.first() {
        let why = "an entity owns its components";
        errors.at(
            lifetime,
            format!("the bundle `{name}` cannot borrow: {why}"),
        );
    }
    // One that is spelt in two ways is left to the proofs, at each use.
    let mut seen = BTreeMap::new();
    for Field { member, ty } in &group.fields {
        let held = spelling(type_arguments(ty, "Option").first().unwrap_or(&ty));
        if held != "()"
            && let Some(first) = seen.insert(held.clone(), spelling(member))
        {
            let fix = format!("remove this field, or `{first}`");
            errors.at(
                ty,
                format!("the bundle `{name}` holds `{held}` twice: {fix}"),
            );
        }
    }
}

/// What the parts of the output share.
struct Bundle<'g> {
    group: &'g Group<'g>,
    ty: TokenStream,
    /// A private trait, which has each field's type as an associated type. That is written only
    /// there: elsewhere a type macro could expand differently, and the type may be private where
    /// the struct is public.
    of_fields: Ident,
    aliases: Vec<Ident>,
    /// The fields' types, by way of that trait.
    types: Vec<TokenStream>,
    /// The struct's own.
    bounds: Vec<TokenStream>,
    /// Those, and that the fields that depend on a parameter are bundles.
    all_bounds: TokenStream,
    values: Vec<Ident>,
    /// Binds the `values` to the fields.
    pattern: TokenStream,
}

pub(super) fn implement(group: &Group<'_>) -> TokenStream {
    let (public, name, names) = (&group.runtime.public, &group.name, &group.generics.names);
    let lifetimes = group.lifetimes.iter().map(|_| quote!('static));
    let ty = quote!(#name<#(#lifetimes,)* #(#names),*>);
    let of_fields = group.runtime.own_name("Fields");
    let fields = &group.fields;
    let aliases: Vec<_> = (0..fields.len()).map(|n| format_ident!("F{n}")).collect();
    let types = aliases.iter().zip(fields);
    let types =
        types.map(|(alias, field)| spanning(quote!(<#ty as #of_fields>::#alias), &field.ty));
    let types: Vec<_> = types.collect();
    let generic = types.iter().zip(fields);
    let generic = generic.filter_map(|(ty, field)| group.is_generic(&field.ty).then_some(ty));
    let bounds = group.generics.static_bounds();
    // With `for`, rustc leaves a bound that cannot hold alone until something needs it.
    let all_bounds = quote! {
        #(#bounds,)*
        #(for<'__never> #generic: #public::Bundle,)*
        for<'__never> #ty: ::core::marker::Send
    };
    let values = group.variables("");
    let pattern = match group.is_refused {
        true => quote!(_),
        false => group.with_fields(&values),
    };
    let bundle = Bundle {
        group,
        ty,
        of_fields,
        aliases,
        types,
        bounds,
        all_bounds,
        values,
        pattern,
    };
    let parts = [bundle.name_fields(), bundle.proofs(), bundle.writing()];
    quote!(const _: () = { #(#parts)* };)
}

impl Bundle<'_> {
    /// The trait `of_fields`, and the checks of the struct's definition.
    fn name_fields(&self) -> TokenStream {
        let Self {
            group,
            ty,
            of_fields,
            aliases,
            bounds,
            values,
            pattern,
            ..
        } = self;
        let (private, declared) = (&group.runtime.private, &group.generics.declared);
        // A field that is no bundle is an error here, and the gate keeps each use from repeating it.
        let written = group.fields.iter().map(|Field { ty, .. }| {
            let check = quote!({ _ = #private::field_of_bundle::<#ty>; 0 });
            match group.is_generic(ty) {
                true => quote!(#ty),
                false => quote!(<#private::Gate<#check> as #private::Open<#ty>>::Type),
            }
        });
        let drop = spanning(quote!(#private::DropOf::<Self>::DROP), &group.name);
        let inferred = Extent::of(&group.name).start(quote!(_));
        quote! {
            trait #of_fields {
                #(type #aliases;)*
                fn take_apart(self) -> (#(Self::#aliases,)*);
            }

            impl<#(#declared),*> #of_fields for #ty where #(#bounds),* {
                #(type #aliases = #written;)*

                // It is never called. That it compiles shows that these are all the fields, that
                // they have these types with no coercion, and that there is no `Drop` to skip.
                fn take_apart(self) -> (#(Self::#aliases,)*) {
                    use #private::LacksDrop as _;
                    #private::bundle_without_drop::<Self, #inferred>(#drop);
                    let #pattern = self;
                    let __fields = (#(#values,)*);
                    __fields
                }
            }
        }
    }

    /// Makes the struct count as the tuple of its fields.
    fn proofs(&self) -> TokenStream {
        let Self {
            group,
            ty,
            bounds,
            all_bounds,
            ..
        } = self;
        let (runtime, declared) = (group.runtime, &group.generics.declared);
        let (public, private) = (&runtime.public, &runtime.private);
        let [a, t, i, refused] = ["A", "T", "I", "Refused"].map(|name| runtime.own_name(name));
        // Next to a `compile_error!`, rustc reports neither this import nor any use of it.
        let (import, tuple, shape) = match group.is_refused {
            true => {
                let import = quote!(use self::__refused as #refused;);
                (Some(import), quote!(#refused), quote!(#refused))
            }
            false => (None, tuples(&self.types), quote!(#private::Known)),
        };
        // With the derive's span on the type, rustc would suggest writing the impls by hand.
        let as_written = spanning(ty.clone(), &group.written_name);
        quote! {
            #import

            unsafe impl<#(#declared),*> #private::Parts for #ty where #all_bounds {
                type Shape = #shape;
                type Components = #private::Fields<Self>;
                type Demands<#a: ?::core::marker::Sized> = #private::FieldDemands<Self, #a>;
            }

            #public::__count_as_tuple! {
                unsafe impl[#t #i #a][#(#declared),*] #as_written as #tuple where #(#bounds,)*
            }
        }
    }

    /// `Bundle` itself, which hands each call on to the fields.
    fn writing(&self) -> TokenStream {
        let Self {
            group,
            ty,
            all_bounds,
            values,
            pattern,
            ..
        } = self;
        let Runtime {
            public, private, ..
        } = group.runtime;
        let (declared, names) = (&group.generics.declared, &group.generics.names);
        let [target, a] = ["Target", "A"].map(|name| group.runtime.own_name(name));
        let (targets, phantom) = (group.variables("target"), group.generics.phantom());
        let fields = self.types.iter().map(|ty| quote!(<#ty as #public::Bundle>));
        let fields: Vec<_> = fields.collect();
        quote! {
            pub struct #target<#(#declared),*>((#(#fields::__Target,)*), #phantom)
            where #all_bounds;

            impl<#(#declared),*> ::core::marker::Copy for #target<#(#names),*> where #all_bounds {}
            impl<#(#declared),*> ::core::clone::Clone for #target<#(#names),*> where #all_bounds {
                fn clone(&self) -> Self { *self }
            }

            unsafe impl<#(#declared),*> #public::Bundle for #ty where #all_bounds {
                type __Target = #target<#(#names),*>;
                const __TERMS: #private::Terms = #private::Terms::All(&[#(#fields::__TERMS),*]);
                const __HAS_INDEXED: ::core::primitive::bool = false #(|| #fields::__HAS_INDEXED)*;

                #[inline]
                fn __target(__table: &#private::Table) -> Self::__Target {
                    #target((#(#fields::__target(__table),)*), ::core::marker::PhantomData)
                }

                #[inline]
                fn __is_simple(__table: &#private::Table) -> ::core::primitive::bool {
                    true #(&& #fields::__is_simple(__table))*
                }

                #[inline]
                unsafe fn __write_simple(
                    &self,
                    __target: &Self::__Target,
                    __row: ::core::primitive::usize,
                ) {
                    let #pattern = self;
                    let (#(#targets,)*) = &__target.0;
                    #(unsafe { #fields::__write_simple(#values, #targets, __row) };)*
                }

                #[inline]
                unsafe fn __write(
                    &self,
                    __target: &Self::__Target,
                    __row: ::core::primitive::usize,
                    __now: ::core::primitive::u64,
                ) {
                    let #pattern = self;
                    let (#(#targets,)*) = &__target.0;
                    #(unsafe { #fields::__write(#values, #targets, __row, __now) };)*
                }

                #[inline]
                fn __gives(&self, __component: ::core::primitive::usize) -> ::core::primitive::bool {
                    let #pattern = self;
                    false #(|| #fields::__gives(#values, __component))*
                }

                fn __each_indexed(&self, __visit: &mut #private::VisitIndexed<'_>) {
                    let #pattern = self;
                    #(#fields::__each_indexed(#values, __visit);)*
                }

                fn __leave_evidence<#a: ?::core::marker::Sized>() {
                    #(#fields::__leave_evidence::<#a>();)*
                }
            }
        }
    }
}

/// The types as a tuple, which is nested if there are too many for one.
fn tuples(types: &[impl ToTokens]) -> TokenStream {
    if types.len() <= WIDTH {
        return quote!((#(#types,)*));
    }
    tuples(&Vec::from_iter(types.chunks(WIDTH).map(tuples)))
}

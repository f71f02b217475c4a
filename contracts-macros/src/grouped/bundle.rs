//! `#[derive(Bundle)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::Group;
use crate::errors::Errors;
use crate::generics::Parameters;
use crate::runtime::Runtime;
use crate::tokens::spanning;

/// The widest tuple that is a bundle.
const WIDTH: usize = 16;

pub(super) fn implement(group: &Group, errors: &mut Errors) -> TokenStream {
    let Group {
        runtime,
        name,
        lifetimes,
        generics,
        fields,
    } = group;
    let Runtime {
        public, private, ..
    } = runtime;
    if let Some(lifetime) = lifetimes.first() {
        errors.at(
            lifetime,
            format!("the bundle `{name}` cannot borrow: an entity owns its components"),
        );
        return TokenStream::new();
    }
    let Parameters {
        declared,
        names,
        bounds,
        ..
    } = generics;
    let ty = quote!(#name<#(#names),*>);
    let [of_fields, target, a, t, i] =
        ["Fields", "Target", "A", "T", "I"].map(|name| runtime.own_name(name));

    // A field's type is written once, as an associated type of a private trait: elsewhere a type
    // macro could expand differently, and the type may be private where the struct is public.
    let written = fields.iter().map(|field| &field.ty);
    let aliases: Vec<_> = (0..fields.len()).map(|n| format_ident!("F{n}")).collect();
    let types = aliases.iter().zip(fields);
    let types =
        types.map(|(alias, field)| spanning(quote!(<#ty as #of_fields>::#alias), &field.ty));
    let types: Vec<_> = types.collect();
    let tuple = tuples(&types);
    let are_bundles = types.iter().zip(fields).map(|(ty, field)| {
        let bundle = spanning(quote!(#public::Bundle), &field.ty);
        quote!(for<'__never> #ty: #bundle)
    });
    let all_bounds = quote!(#(#bounds,)* #(#are_bundles,)* for<'__never> #ty: ::core::marker::Send);
    let (values, targets) = (group.variables(""), group.variables("target"));
    let (pattern, phantom) = (group.with_fields(&values), generics.phantom());
    // A field that is no bundle is an error here, unless that depends on a type parameter.
    let assertions = types.iter().filter(|_| generics.is_empty());
    quote! {
        const _: () = {
            trait #of_fields {
                #(type #aliases;)*
                fn take_apart(self) -> (#(Self::#aliases,)*);
            }

            impl<#(#declared),*> #of_fields for #ty where #(#bounds),* {
                #(type #aliases = #written;)*

                // It is never called. That it compiles shows that these are all the fields, that
                // they have these types with no coercion, and that there is no `Drop` to skip.
                fn take_apart(self) -> (#(Self::#aliases,)*) {
                    let #pattern = self;
                    let __fields = (#(#values,)*);
                    __fields
                }
            }

            #(#private::field_of_bundle::<#assertions>();)*

            pub struct #target<#(#declared),*>((#(<#types as #public::Bundle>::__Target,)*), #phantom) where #all_bounds;

            impl<#(#declared),*> ::core::marker::Copy for #target<#(#names),*> where #all_bounds {}
            impl<#(#declared),*> ::core::clone::Clone for #target<#(#names),*> where #all_bounds {
                fn clone(&self) -> Self { *self }
            }

            #[automatically_derived]
            unsafe impl<#(#declared),*> #private::Parts for #ty where #(#bounds),* {
                type Shape = #private::Known;
                type Components = #private::Fields<Self>;
                type Demands<#a: ?::core::marker::Sized> = #private::FieldDemands<Self, #a>;
            }

            #[automatically_derived]
            unsafe impl<#t, #i, #(#declared),*> #private::HoldsOne<#t, #i> for #ty
            where #(#bounds,)* #tuple: #private::HoldsOne<#t, #i> {}

            #[automatically_derived]
            unsafe impl<#t, #i, #(#declared),*> #private::FieldsOnceIn<#t, #i> for #ty
            where #(#bounds,)* #tuple: #private::Distinct<#t, #i> {}

            #[automatically_derived]
            unsafe impl<#a: ?::core::marker::Sized, #(#declared),*> #private::FieldsFit<#a> for #ty
            where #(#bounds,)* #tuple: #private::Fits<#a> {}

            #[automatically_derived]
            unsafe impl<#(#declared),*> #public::Bundle for #ty where #all_bounds {
                type __Target = #target<#(#names),*>;
                const __TERMS: #private::Terms = #private::Terms::All(&[#(<#types as #public::Bundle>::__TERMS),*]);
                const __HAS_INDEXED: ::core::primitive::bool = false #(|| <#types as #public::Bundle>::__HAS_INDEXED)*;

                #[inline]
                fn __target(__table: &#private::Table) -> Self::__Target {
                    #target((#(<#types as #public::Bundle>::__target(__table),)*), ::core::marker::PhantomData)
                }

                #[inline]
                fn __is_simple(__table: &#private::Table) -> ::core::primitive::bool {
                    true #(&& <#types as #public::Bundle>::__is_simple(__table))*
                }

                #[inline]
                unsafe fn __simple_target(__table: &#private::Table) -> Self::__Target {
                    #target((#(unsafe { <#types as #public::Bundle>::__simple_target(__table) },)*), ::core::marker::PhantomData)
                }

                #[inline]
                unsafe fn __write(&self, __target: Self::__Target, __row: ::core::primitive::usize, __now: ::core::primitive::u64) {
                    let (#pattern, (#(#targets,)*)) = (self, __target.0);
                    #(unsafe { <#types as #public::Bundle>::__write(#values, #targets, __row, __now) };)*
                }

                #[inline]
                fn __gives(&self, __component: ::core::primitive::usize) -> ::core::primitive::bool {
                    let #pattern = self;
                    false #(|| <#types as #public::Bundle>::__gives(#values, __component))*
                }

                fn __each_indexed(&self, __visit: &mut #private::VisitIndexed<'_>) {
                    let #pattern = self;
                    #(<#types as #public::Bundle>::__each_indexed(#values, __visit);)*
                }

                fn __leave_evidence<#a: ?::core::marker::Sized>() {
                    #(<#types as #public::Bundle>::__leave_evidence::<#a>();)*
                }
            }
        };
    }
}

/// The types as a tuple, which is nested if there are too many for one.
fn tuples(types: &[impl ToTokens]) -> TokenStream {
    if types.len() <= WIDTH {
        return quote!((#(#types,)*));
    }
    tuples(&Vec::from_iter(types.chunks(WIDTH).map(tuples)))
}

//! `#[derive(SystemParam)]`.

use contracts_model::limits::PARAMETERS;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Lifetime, Type};

use super::Group;
use crate::errors::Errors;
use crate::generics::{Parameters, rename_lifetimes};
use crate::parts::Field;
use crate::runtime::{Runtime, is_checker_build};
use crate::system::assert_met;
use crate::tokens::{is_punct, nested_pairs, spelling};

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
    let Parameters {
        declared,
        names,
        bounds,
        ..
    } = generics;
    if let Some(extra) = fields.get(PARAMETERS) {
        errors.at(&extra.ty, format!("this is past the limit of {PARAMETERS} fields: move some into a struct of their own"));
    }
    for field in fields {
        refuse_borrowed_data(field.ty.to_token_stream(), group, errors);
    }
    let is_sound = errors.is_empty();
    let fields = if is_sound { &fields[..] } else { &[] };

    let lifetime = |name| {
        Lifetime::new(
            &format!("'{}", runtime.own_name(name)),
            proc_macro2::Span::call_site(),
        )
    };
    let (run, row) = (lifetime("r"), lifetime("a"));
    let with = |lifetime: TokenStream| {
        let lifetimes = lifetimes.iter().map(|_| &lifetime);
        quote!(#name<#(#lifetimes,)* #(#names),*>)
    };
    let (ty, item) = (with(quote!('_)), with(quote!(#run)));
    // Each impl names the types with `'static`, and an `Item` has the real lifetime.
    let types = fields.iter().map(|field| {
        let lasting = rename_lifetimes(field.ty.to_token_stream(), lifetimes, "static");
        syn::parse2(lasting.clone()).unwrap_or(Type::Verbatim(lasting))
    });
    let types: Vec<Type> = types.collect();
    let demands = |ty: &Type| quote!(<#ty as #private::SystemParam>::Demands);
    let list = nested_pairs(types.iter().map(|ty| runtime.after(demands(ty), ty, ty)));
    let assertions = types.iter().filter(|_| !is_checker_build());
    let assertions = assertions.map(|ty| assert_met(private, demands(ty), ty));
    let described = fields
        .iter()
        .zip(&types)
        .map(|(Field { member, ty }, lasting)| {
            let (name, text) = (
                format!(".{}", spelling(member).replace("r#", "")),
                spelling(ty),
            );
            let access = quote!(<#lasting as #private::SystemParam>::ACCESS);
            quote!(#private::ParamDesc { name: #name, text: #text, span: 0, access: #access })
        });
    let variables = group.variables("");
    let pattern = nested_pairs(&variables);
    let reborrowed = fields.iter().zip(&types).map(|(Field { member, .. }, ty)| {
        let ty = runtime.after(demands(ty), ty, ty);
        quote!(<#ty as #private::SystemParam>::reborrow(&mut __item.#member))
    });
    let (fetch, reborrow) = if is_sound {
        let whole = group.with_fields(&variables);
        let fetch = quote! {
            let #pattern = unsafe { __state.fetch::<#list>(__context) };
            #whole
        };
        (fetch, group.with_fields(reborrowed))
    } else {
        (
            quote!(::core::unreachable!()),
            quote!(::core::unreachable!()),
        )
    };

    let lasting = with(quote!('static));
    let members = fields.iter().map(|field| &field.member);
    let binding = runtime.own_name("A");
    let forms = [
        (
            quote!(RowParam),
            quote!(<() as #public::QueryData<#binding>>::Item<#row>),
        ),
        (
            quote!(BlockParam),
            quote!(<() as #private::BlockData<#binding>>::Slices<#row>),
        ),
    ];
    let in_each = forms.map(|(form, data)| {
        quote! {
            #[automatically_derived]
            unsafe impl<#binding: ?::core::marker::Sized, #(#declared),*> #private::#form<#binding> for #ty where #(#bounds),* {
                type Data = ();
                type Param = Self;
                type Demands = ();
                type Item<#row, #run> = #item;

                #[inline(always)]
                fn pick<#row, #run>(_: #data, __param: <Self as #private::SystemParam>::Item<#run>) -> Self::Item<#row, #run> {
                    __param
                }
            }
        }
    });
    quote! {
        #[automatically_derived]
        unsafe impl<#(#declared),*> #private::SystemParam for #ty where #(#bounds),* {
            const ACCESS: #private::Access = #private::Access::Group(&[#(#described),*]);
            type Demands = ();
            type State = #private::FieldStates;
            type Item<#run> = #item;

            fn prepare(__context: &mut #private::PrepareContext<'_>) -> Self::State {
                #(#assertions)*
                #private::FieldStates::prepare::<#list>(__context)
            }

            #[inline]
            unsafe fn fetch<#run>(__state: &#run mut Self::State, __context: &#run #private::RunContext<#run>) -> Self::Item<#run> {
                #fetch
            }

            #[inline(always)]
            fn reborrow<#run>(__item: &#run mut Self::Item<'_>) -> Self::Item<#run> {
                #reborrow
            }
        }

        // With `for`, rustc leaves these bounds alone until something needs them.
        #[automatically_derived]
        unsafe impl<#(#declared),*> #private::Partitionable for #ty
        where #(#bounds,)* #(for<#run> #types: #private::Partitionable,)* {
            // A type macro could have given the bounds other types than the fields have.
            fn confirm_fields() {
                let _ = |__item: &#lasting| { #(#private::partitionable_field(&__item.#members);)* };
            }
        }

        #(#in_each)*
    }
}

/// A query's data only names components, and it must not change with the lifetime of a run.
fn refuse_borrowed_data(ty: TokenStream, group: &Group, errors: &mut Errors) {
    let tokens = Vec::from_iter(ty);
    for (position, token) in tokens.iter().enumerate() {
        match (&tokens[..position], token) {
            (_, TokenTree::Group(inner)) => refuse_borrowed_data(inner.stream(), group, errors),
            ([.., and, quote], TokenTree::Ident(name))
                if is_punct(and, '&')
                    && is_punct(quote, '\'')
                    && group.lifetimes.contains(name) =>
            {
                let message = format!(
                    "write `&'static` here: it only names a component, and `Query<'{name}, ..>` lends it for `'{name}`; a resource is a `Res<'{name}, T>`"
                );
                errors.at(quote!(#and #quote #name), message);
            }
            _ => {}
        }
    }
}

//! `#[derive(SystemParam)]`.

use contracts_model::limits::PARAMETERS;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericArgument, Lifetime, PathArguments, Type};

use super::Group;
use crate::errors::Errors;
use crate::generics::{Parameters, rename_lifetimes};
use crate::parts::Field;
use crate::runtime::{Runtime, is_checker_build};
use crate::system::assert_met;
use crate::tokens::{Extent, is_punct, nested_pairs, peel, spanning, spelling};

pub(super) fn validate(group: &Group<'_>, errors: &mut Errors) {
    if let Some(extra) = group.fields.get(PARAMETERS) {
        let fix = "move some into a struct of their own";
        errors.at(
            &extra.ty,
            format!("this is past the limit of {PARAMETERS} fields: {fix}"),
        );
    }
    for field in &group.fields {
        refuse_static(&field.ty, group, errors);
        refuse_borrowed_data(field.ty.to_token_stream(), group, errors);
    }
}

pub(super) fn implement(group: &Group<'_>) -> TokenStream {
    let Group {
        runtime,
        name,
        lifetimes,
        generics,
        fields,
        is_refused,
        ..
    } = group;
    let Runtime {
        public, private, ..
    } = runtime;
    let Parameters {
        declared, names, ..
    } = generics;
    let bounds = generics.static_bounds();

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
    // With the span of the field's type, an error here is the one that `ACCESS` has, and shows once.
    let reborrowed = fields.iter().zip(&types).map(|(Field { member, .. }, ty)| {
        let checked = spanning(runtime.after(demands(ty), ty, ty), ty);
        let reborrow = spanning(quote!(<#checked as #private::SystemParam>::reborrow), ty);
        let identity = quote!(#private::identity);
        let field = Extent::of(ty).call(identity, quote!(&mut __item.#member));
        quote!(#reborrow(#field))
    });
    let (fetch, reborrow) = if *is_refused {
        let never = quote!(::core::unreachable!());
        (never.clone(), never)
    } else {
        let whole = group.with_fields(&variables);
        let fetch = quote! {
            unsafe {
                #private::FieldStates::fetch::<#list, _>(__state, __context, |#pattern| #whole)
            }
        };
        (fetch, group.with_fields(reborrowed))
    };

    let lasting = with(quote!('static));
    let with_types = fields.iter().zip(&types);
    let (shared, others): (Vec<_>, Vec<_>) =
        with_types.partition(|(field, _)| may_borrow(&field.ty, group));
    let members = shared.iter().map(|(field, _)| &field.member);
    let shared = shared.iter().map(|(_, ty)| ty);
    let others = others.iter().map(|(field, _)| &field.member);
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
        unsafe impl<#(#declared),*> #private::Partitionable for #ty
        where #(#bounds,)* #(for<#run> #shared: #private::Partitionable,)* {
            // Another macro could have given the fields other types than the bounds have.
            fn confirm_fields() {
                let _ = |__item: &#lasting| { #(#private::partitionable_field(&__item.#members);)* };
                #(let _ = |__item: &Self| #private::lasting_field(&__item.#others);)*
            }
        }

        #(#in_each)*
    }
}

/// Whether a field can hold anything of a run. Any other is empty or does not compile, and if it
/// lacks a lifetime, naming it in a bound would repeat rustc's error.
fn may_borrow(ty: &Type, group: &Group<'_>) -> bool {
    let text = spelling(ty);
    let has = |lifetime| text.contains(&format!("'{lifetime}"));
    let names_one = group.lifetimes.iter().any(has) || group.is_generic(ty);
    text.contains('!') || names_one && !lacks_lifetime(ty)
}

/// Whether it is sure to have a reference that needs a lifetime and has none.
fn lacks_lifetime(ty: &Type) -> bool {
    match ty {
        Type::Reference(ty) => ty.lifetime.is_none() || lacks_lifetime(&ty.elem),
        Type::Group(ty) => lacks_lifetime(&ty.elem),
        Type::Paren(ty) => lacks_lifetime(&ty.elem),
        Type::Tuple(ty) => ty.elems.iter().any(lacks_lifetime),
        Type::Path(ty) => ty.path.segments.iter().any(|segment| {
            let PathArguments::AngleBracketed(arguments) = &segment.arguments else {
                return false;
            };
            let mut arguments = arguments.args.iter();
            arguments.any(|each| matches!(each, GenericArgument::Type(ty) if lacks_lifetime(ty)))
        }),
        _ => false,
    }
}

/// A parameter lasts for one run.
fn refuse_static(ty: &Type, group: &Group<'_>, errors: &mut Errors) {
    if let Type::Path(ty) = peel(ty)
        && let Some(last) = ty.path.segments.last()
        && let PathArguments::AngleBracketed(arguments) = &last.arguments
        && let Some(GenericArgument::Lifetime(lifetime)) = arguments.args.first()
        && lifetime.ident == "static"
    {
        let fix = match group.lifetimes.first() {
            Some(own) => format!("write `'{own}` here"),
            None => format!("declare `{}<'w>`, and write `'w` here", group.name),
        };
        errors.at(lifetime, format!("a parameter is lent for one run: {fix}"));
    }
}

/// A query's data only names components, and it must not change with the lifetime of a run.
fn refuse_borrowed_data(ty: TokenStream, group: &Group<'_>, errors: &mut Errors) {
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
                    "write `&'static` here: it only names a component, and `Query<'{name}, ..>` \
                     lends it for `'{name}`; a resource is a `Res<'{name}, T>`"
                );
                errors.at(quote!(#and #quote #name), message);
            }
            _ => {}
        }
    }
}

//! The impls. Each states what it needs as bounds that mention `__S`, so that rustc checks them
//! only where a world is saved or snapshotted.

use proc_macro2::{Group, Ident, TokenStream};
use quote::quote;
use syn::{DeriveInput, Path, parse_quote};

use super::{Stored, Subject};
use crate::parts::Field;
use crate::runtime::Runtime;

/// Cargo can turn the feature on for this crate and not for the user's copy of the runtime, as when
/// only a build script wants it. So the runtime has the last word.
fn if_enabled(
    runtime: &Runtime,
    items: impl FnOnce(TokenStream) -> TokenStream,
) -> Option<TokenStream> {
    let Runtime {
        public, private, ..
    } = runtime;
    let items = cfg!(feature = "save").then(|| items(quote!(#private::save)))?;
    Some(quote!(#public::__if_save! { #items }))
}

impl Stored {
    fn naming(&self, save: &TokenStream) -> TokenStream {
        let Self {
            aliases, discards, ..
        } = self;
        let rename = self.rename.as_deref().unwrap_or_default();
        quote!(#save::Naming { rename: #rename, aliases: &[#(#aliases),*], discards: &[#(#discards),*] })
    }

    /// For a component or a resource.
    pub fn data(
        &self,
        runtime: &Runtime,
        input: &DeriveInput,
        subject: Subject,
    ) -> Option<TokenStream> {
        if_enabled(runtime, |save| {
            let saving = runtime.own_name("S");
            let (demand, mut method) = match self {
                Self {
                    transient: true, ..
                } => (quote!(Rebuilds), quote!(METHOD)),
                Self { opaque: true, .. } => (quote!(Serialises), quote!(OPAQUE)),
                _ => (quote!(Serialises), quote!(METHOD)),
            };
            let mut generics = input.generics.clone();
            generics
                .params
                .push(parse_quote!(#saving: #save::#demand<Self>));
            if self.default {
                let bound = parse_quote!(Self: ::core::default::Default);
                generics.make_where_clause().predicates.push(bound);
                method.extend(quote!(.or_default()));
            }
            let (parameters, _, bounds) = generics.split_for_impl();
            let (own_parameters, arguments, own_bounds) = input.generics.split_for_impl();
            let (name, naming) = (&input.ident, self.naming(&save));
            let (role, on_restore) = if subject == Subject::Resource {
                let action = if self.keep {
                    quote!(Keep)
                } else {
                    quote!(Rewind)
                };
                let on_restore = quote! {
                    #[automatically_derived]
                    impl #own_parameters #save::OnRestore for #name #arguments #own_bounds {
                        type Action = #save::#action;
                    }
                };
                (quote!(AsResource), Some(on_restore))
            } else {
                (quote!(AsComponent), None)
            };
            quote! {
                #[automatically_derived]
                impl #parameters #save::StoredData<#save::#role, #saving> for #name #arguments #bounds {
                    const METHOD: #save::Method<Self> = #saving::#method;
                    const NAMING: #save::Naming = #naming;
                }
                #on_restore
            }
        })
    }

    /// A constant of the `Message` impl.
    pub fn message(&self, runtime: &Runtime) -> Option<TokenStream> {
        if_enabled(runtime, |save| {
            let (naming, opaque) = (self.naming(&save), self.opaque);
            let storage = match self.transient {
                true => quote!(#save::MessageStorage::Transient),
                false => quote! {
                    use #save::NoSerde as _;
                    #save::MaybeSerde::<Self>::storage(#naming, #opaque)
                },
            };
            let private = &runtime.private;
            quote! {
                const __RUNTIME: #private::RuntimeData = &#save::MessageData(|| { #storage }, {
                    use #save::NoClone as _;
                    #save::MaybeClone::<Self>::COPY
                });
            }
        })
    }

    pub fn archetype(
        &self,
        runtime: &Runtime,
        name: &Ident,
        parents: &[Path],
        members: &[Group],
    ) -> Option<TokenStream> {
        if_enabled(runtime, |save| {
            let saving = runtime.own_name("S");
            let naming = self.naming(&save);
            quote! {
                #[automatically_derived]
                impl<#saving> #save::StoredArchetype<#saving> for dyn #name
                where
                    #(dyn #parents: #save::StoredArchetype<#saving>,)*
                    #(#members: #save::StoredMember<#saving>,)*
                {
                    const NAMING: #save::Naming = #naming;

                    fn list(__catalog: &mut #save::Catalog) {
                        #(__catalog.archetype::<#saving, dyn #parents>();)*
                        #(<#members as #save::StoredMember<#saving>>::list(__catalog);)*
                    }
                }
            }
        })
    }

    pub fn manifest(
        &self,
        runtime: &Runtime,
        name: &Ident,
        fields: &[Field],
        archetypes: &[Path],
    ) -> Option<TokenStream> {
        if_enabled(runtime, |save| {
            let saving = runtime.own_name("S");
            let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
            let members: Vec<_> = fields.iter().map(|field| &field.member).collect();
            let naming = self.naming(&save);
            quote! {
                #[automatically_derived]
                impl<#saving> #save::StoredManifest<#saving> for #name
                where
                    #(dyn #archetypes: #save::StoredArchetype<#saving>,)*
                    #(#types: #save::StoredField<#saving>,)*
                {
                    const NAMING: #save::Naming = #naming;

                    fn list(__catalog: &mut #save::Catalog) {
                        #(__catalog.archetype::<#saving, dyn #archetypes>();)*
                        #(<#types as #save::StoredField<#saving>>::list(__catalog);)*
                    }

                    fn fields(&self) -> #save::FieldRefs<'_> {
                        #save::field_refs(&[#(&self.#members),*])
                    }

                    fn assemble(__fields: &mut #save::Fields) -> Self {
                        Self { #(#members: __fields.take()),* }
                    }
                }
            }
        })
    }
}

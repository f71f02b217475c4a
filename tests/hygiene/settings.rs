//! What a crate or a module may have around its items.

use crate::examples::Example;
use crate::source;

/// The root of a library without `std`.
pub const NO_STD: &str = "#![no_std]\nextern crate alloc;\n";

/// Each lint that the macros' output has had to allow, but for `long_running_const_eval`.
const FORBID: &str = "#![forbid(
    dead_code, deprecated, private_bounds, private_interfaces, unreachable_pub, unsafe_code,
    unused_imports, unused_variables,
    clippy::needless_pass_by_value, clippy::too_many_arguments, clippy::trivially_copy_pass_by_ref,
    clippy::type_complexity, clippy::unused_self,
)]\n";

#[derive(Clone, Copy)]
pub struct Setting {
    pub name: &'static str,
    pub no_std: bool,
    no_prelude: bool,
    forbids: bool,
    deprecates: bool,
}

impl Setting {
    pub const PLAIN: Self = Self {
        name: "plain",
        no_std: false,
        no_prelude: false,
        forbids: false,
        deprecates: false,
    };
    pub const DEPRECATED: Self = Self {
        name: "deprecated",
        deprecates: true,
        ..Self::PLAIN
    };
    /// All but `DEPRECATED`, which needs an `allow`.
    pub const STRICTEST: Self = Self {
        name: "strictest",
        no_std: true,
        no_prelude: true,
        forbids: true,
        ..Self::PLAIN
    };
    pub const EACH: [Self; 4] = [
        Self {
            name: "no_std",
            no_std: true,
            ..Self::PLAIN
        },
        Self {
            name: "no_prelude",
            no_prelude: true,
            ..Self::PLAIN
        },
        Self {
            name: "forbid",
            forbids: true,
            ..Self::PLAIN
        },
        Self::DEPRECATED,
    ];

    /// Adds the attributes that go on each item.
    pub fn annotate(self, example: &str) -> String {
        let annotate = |item: String| match syn::parse_str(&item).unwrap() {
            _ if !self.deprecates => item,
            // An item's own uses of the others are allowed. What a macro adds beside it is not.
            syn::Item::Use(_) => item,
            syn::Item::Impl(_) => format!("#[allow(deprecated)] {item}"),
            syn::Item::Fn(main) if main.sig.ident == "main" => {
                format!("#[allow(deprecated)] {item}")
            }
            _ => format!("#[deprecated] #[allow(deprecated)] {item}"),
        };
        Vec::from_iter(source::items(example).into_iter().map(annotate)).join("\n")
    }

    /// Makes a module of the items, whose `run` is the example's `main`.
    pub fn surround(self, example: &Example, items: &str) -> String {
        let library = if self.no_std { "alloc" } else { "std" };
        let from_library = String::from_iter(
            example
                .from_alloc
                .iter()
                .map(|path| format!("use ::{library}::{path};\n")),
        );
        let from_core = format!(
            "use ::core::{{assert, assert_eq, prelude::v1::{{{}}}}};\nuse ::ecs_runtime;\n",
            example.from_core
        );
        let parts = [
            (self.forbids, FORBID),
            (self.no_prelude, "#![no_implicit_prelude]\n"),
            (self.no_prelude, &from_core),
            (self.no_prelude || self.no_std, &from_library),
            (true, items),
            (true, "\npub fn run() -> SystemResult { main() }\n"),
        ];
        parts
            .into_iter()
            .filter(|part| part.0)
            .map(|part| part.1)
            .collect()
    }
}

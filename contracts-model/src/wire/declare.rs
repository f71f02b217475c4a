//! Declares a type of the format: with serde, the type and its conversions, and in any case how the
//! model's type of the same name is written as it.
//!
//! The macros serve while the two have the same fields, and stop compiling when they do not. Then
//! write that type's impls by hand.

/// A field with `= default` may be left out of a file.
macro_rules! structs {
    ($($name:ident { $($field:ident: $ty:ty $(= $default:ident)?,)* })*) => {$(
        #[cfg(feature = "serde")]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name {
            $($(#[serde($default)])? $field: $ty,)*
        }

        #[cfg(feature = "serde")]
        impl Wire for $name {
            type Model = program::$name;

            fn from_model(program::$name { $($field),* }: Self::Model) -> Self {
                Self { $($field: Wire::from_model($field)),* }
            }

            fn into_model(self) -> Self::Model {
                program::$name { $($field: self.$field.into_model()),* }
            }
        }

        impl Json for program::$name {
            fn write(&self, out: &mut String) {
                let Self { $($field),* } = self;
                Object(&[$((stringify!($field), $field)),*]).write(out);
            }
        }
    )*};
}

/// A variant is written as its tag if it has no content, and else as `{ tag: content }`.
macro_rules! enums {
    ($($name:ident {$(
        $tag:literal $variant:ident $(($value:ident: $inner:ty))? $({ $($field:ident: $ty:ty),* })?,
    )*})*) => {$(
        #[cfg(feature = "serde")]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {$(
            #[serde(rename = $tag)]
            $variant $(($inner))? $({ $($field: $ty),* })?,
        )*}

        #[cfg(feature = "serde")]
        impl Wire for $name {
            type Model = program::$name;

            fn from_model(model: Self::Model) -> Self {
                match model {$(
                    program::$name::$variant $(($value))? $({ $($field),* })? => Self::$variant
                        $((Wire::from_model($value)))? $({ $($field: Wire::from_model($field)),* })?,
                )*}
            }

            fn into_model(self) -> Self::Model {
                match self {$(
                    Self::$variant $(($value))? $({ $($field),* })? => program::$name::$variant
                        $(($value.into_model()))? $({ $($field: $field.into_model()),* })?,
                )*}
            }
        }

        impl Json for program::$name {
            fn write(&self, out: &mut String) {
                match self {$(
                    Self::$variant $(($value))? $({ $($field),* })? => {
                        let content: &[&dyn Json] =
                            &[$($value)? $(&Object(&[$((stringify!($field), $field)),*]))?];
                        match content {
                            [content] => Object(&[($tag, *content)]).write(out),
                            _ => $tag.write(out),
                        }
                    }
                )*}
            }
        }
    )*};
}

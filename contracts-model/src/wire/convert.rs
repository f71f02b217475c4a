//! Between a type of the format and the model's type of the same name.
//!
//! The macros serve while the two have the same fields, and stop compiling when they do not. Then
//! write that type's impls by hand.

/// A type of the format.
pub trait Wire {
    type Model;

    fn from_model(model: Self::Model) -> Self;
    fn into_model(self) -> Self::Model;
}

macro_rules! unchanged {
    ($($ty:ty),*) => {$(
        impl Wire for $ty {
            type Model = Self;

            fn from_model(model: Self) -> Self {
                model
            }

            fn into_model(self) -> Self {
                self
            }
        }
    )*};
}

unchanged!(bool, u32, usize, String);

impl<T: Wire> Wire for Option<T> {
    type Model = Option<T::Model>;

    fn from_model(model: Self::Model) -> Self {
        model.map(T::from_model)
    }

    fn into_model(self) -> Self::Model {
        self.map(T::into_model)
    }
}

impl<T: Wire> Wire for Vec<T> {
    type Model = Vec<T::Model>;

    // Inline, so that a build that never converts generates no code for it.
    #[inline]
    fn from_model(model: Self::Model) -> Self {
        model.into_iter().map(T::from_model).collect()
    }

    #[inline]
    fn into_model(self) -> Self::Model {
        self.into_iter().map(T::into_model).collect()
    }
}

/// A field with `= default` may be left out of a file.
macro_rules! structs {
    ($($name:ident { $($field:ident: $ty:ty $(= $default:ident)?,)* })*) => {$(
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name {
            $($(#[cfg_attr(feature = "serde", serde($default))])? $field: $ty,)*
        }

        impl Wire for $name {
            type Model = program::$name;

            #[inline]
            fn from_model(program::$name { $($field),* }: Self::Model) -> Self {
                Self { $($field: Wire::from_model($field)),* }
            }

            #[inline]
            fn into_model(self) -> Self::Model {
                program::$name { $($field: self.$field.into_model()),* }
            }
        }

        impl $name {
            #[inline]
            fn fields(&self) -> Vec<(&str, &dyn Json)> {
                vec![$((stringify!($field), &self.$field)),*]
            }
        }

        impl Json for $name {
            #[inline]
            fn write(&self, out: &mut String) {
                Object(&self.fields()).write(out);
            }
        }
    )*};
}

/// A variant is written as its tag if it has no content, and else as `{ tag: content }`.
macro_rules! enums {
    ($($name:ident {$(
        $tag:literal $variant:ident $(($value:ident: $inner:ty))? $({ $($field:ident: $ty:ty),* })?,
    )*})*) => {$(
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub enum $name {$(
            #[cfg_attr(feature = "serde", serde(rename = $tag))]
            $variant $(($inner))? $({ $($field: $ty),* })?,
        )*}

        impl Wire for $name {
            type Model = program::$name;

            #[inline]
            fn from_model(model: Self::Model) -> Self {
                match model {$(
                    program::$name::$variant $(($value))? $({ $($field),* })? => Self::$variant
                        $((Wire::from_model($value)))? $({ $($field: Wire::from_model($field)),* })?,
                )*}
            }

            #[inline]
            fn into_model(self) -> Self::Model {
                match self {$(
                    Self::$variant $(($value))? $({ $($field),* })? => program::$name::$variant
                        $(($value.into_model()))? $({ $($field: $field.into_model()),* })?,
                )*}
            }
        }

        impl Json for $name {
            #[inline]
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

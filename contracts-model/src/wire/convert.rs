//! Between a type of the format and the model's type of the same name.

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

    fn from_model(model: Self::Model) -> Self {
        model.into_iter().map(T::from_model).collect()
    }

    fn into_model(self) -> Self::Model {
        self.into_iter().map(T::into_model).collect()
    }
}

//! ron's error behind a pointer. Every field of every file's visitor moves and drops a result, and
//! with the error itself in those, that code is much larger.

use serde::de::{self, Expected, Unexpected};

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(super) struct BoxedError(pub Box<ron::Error>);

/// Methods of `de::Error` that make the same error as ron's own do.
macro_rules! as_ron_does {
    ($($method:ident($($arg:ident: $type:ty),*);)*) => {$(
        #[cold]
        fn $method($($arg: $type),*) -> BoxedError {
            BoxedError(Box::new(ron::Error::$method($($arg),*)))
        }
    )*};
}

impl de::Error for BoxedError {
    #[cold]
    fn custom<T: std::fmt::Display>(message: T) -> BoxedError {
        BoxedError(Box::new(ron::Error::custom(message)))
    }

    as_ron_does! {
        invalid_type(found: Unexpected, expected: &dyn Expected);
        invalid_value(found: Unexpected, expected: &dyn Expected);
        invalid_length(len: usize, expected: &dyn Expected);
        unknown_variant(variant: &str, expected: &'static [&'static str]);
        unknown_field(field: &str, expected: &'static [&'static str]);
        missing_field(field: &'static str);
        duplicate_field(field: &'static str);
    }
}

//! A replacement for `#[derive(Deserialize)]` on the large structs of a variant file.
//!
//! RON compiles a struct's `visit_map` four times, and the derived one has code for every field.
//! Here `visit_map` is a short loop, so the crate builds faster. The errors are the same as those
//! of the derive with `deny_unknown_fields`.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

/// Declares a struct that implements `Deserialize`. An optional field that is left out of the file
/// has its default value.
macro_rules! ron_struct {
    (
        $(#[$attribute:meta])*
        struct $name:ident {
            required { $($required:ident: $required_type:ty,)* }
            optional { $($optional:ident: $optional_type:ty,)* }
        }
    ) => {
        $(#[$attribute])*
        pub(super) struct $name<'a> {
            $(pub $required: $required_type,)*
            $(pub $optional: $optional_type,)*
        }

        impl<'de: 'a, 'a> Deserialize<'de> for $name<'a> {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                use $crate::variant::ron_struct::{Fields, StructVisitor, read_into};

                #[derive(Default)]
                struct Partial<'a> {
                    $($required: Option<$required_type>,)*
                    $($optional: $optional_type,)*
                }

                impl<'de: 'a, 'a> Fields<'de> for Partial<'a> {
                    const NAMES: &'static [&'static str] = &[$(stringify!($required),)* $(stringify!($optional),)*];
                    const REQUIRED: &'static [&'static str] = &[$(stringify!($required),)*];

                    fn read<D: Deserializer<'de>>(&mut self, name: &str, from: D) -> Result<(), D::Error> {
                        match name {
                            $(stringify!($required) => {
                                self.$required = Some(Deserialize::deserialize(from)?);
                                Ok(())
                            })*
                            $(stringify!($optional) => read_into(&mut self.$optional, from),)*
                            _ => unreachable!("`FieldName` accepts no other name"),
                        }
                    }
                }

                let mut partial = Partial::default();
                from.deserialize_struct(stringify!($name), Partial::NAMES, StructVisitor(&mut partial))?;
                Ok($name {
                    $($required: partial.$required.expect("`StructVisitor` checks for it"),)*
                    $($optional: partial.$optional,)*
                })
            }
        }
    };
}

pub(super) use ron_struct;

/// A struct that is read one field at a time.
pub(super) trait Fields<'de> {
    const NAMES: &'static [&'static str];
    const REQUIRED: &'static [&'static str];

    fn read<D: Deserializer<'de>>(&mut self, name: &str, from: D) -> Result<(), D::Error>;
}

pub(super) fn read_into<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    field: &mut T,
    from: D,
) -> Result<(), D::Error> {
    *field = T::deserialize(from)?;
    Ok(())
}

pub(super) struct StructVisitor<'f, F>(pub &'f mut F);

impl<'de, F: Fields<'de>> Visitor<'de> for StructVisitor<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a struct")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut seen = Vec::new();
        while let Some(name) = map.next_key_seed(FieldName(F::NAMES))? {
            if seen.contains(&name) {
                return Err(Error::duplicate_field(name));
            }
            seen.push(name);
            map.next_value_seed(FieldValue { fields: self.0, name })?;
        }
        for name in F::REQUIRED {
            if !seen.contains(name) {
                return Err(Error::missing_field(name));
            }
        }
        Ok(())
    }
}

/// Reads a field's name, which must be one of these.
struct FieldName(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for FieldName {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<&'static str, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for FieldName {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("field identifier")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<&'static str, E> {
        let known = self.0.iter().find(|&&known| known == name);
        known.copied().ok_or_else(|| E::unknown_field(name, self.0))
    }
}

/// Reads the value of the field with this name.
struct FieldValue<'f, F> {
    fields: &'f mut F,
    name: &'static str,
}

impl<'de, F: Fields<'de>> DeserializeSeed<'de> for FieldValue<'_, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.fields.read(self.name, from)
    }
}

#[cfg(test)]
mod tests {
    #![expect(dead_code, reason = "the fields are compared through `Debug`")]

    use super::*;

    ron_struct! {
        #[derive(Debug)]
        struct Sample {
            required { name: &'a str, size: u32, }
            optional { alias: Option<&'a str>, sizes: Vec<u32>, }
        }
    }

    mod derived {
        #[derive(Debug, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Sample<'a> {
            name: &'a str,
            size: u32,
            alias: Option<&'a str>,
            #[serde(default)]
            sizes: Vec<u32>,
        }
    }

    #[test]
    fn values_and_errors_are_those_of_the_derive() {
        for text in [
            r#"(name: "a", size: 1)"#,
            r#"Sample(sizes: [2], alias: Some("b"), size: 1, name: "a",)"#,
            r#"Other(name: "a", size: 1)"#,
            r#"(name: "a", size: 1, colour: 2)"#,
            r#"(name: "a", name: "b", size: 1)"#,
            r#"(name: "a", alias: None, alias: None)"#,
            r#"(name: "a")"#,
            r#"(name: 1)"#,
            r#"(name: "a" size: 1)"#,
            r#"("name": "a")"#,
            r#"("a", 1)"#,
            "()",
            "[]",
        ] {
            assert_eq!(
                format!("{:?}", ron::from_str::<Sample>(text)),
                format!("{:?}", ron::from_str::<derived::Sample>(text)),
            );
        }
    }
}

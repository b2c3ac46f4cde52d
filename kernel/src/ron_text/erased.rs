//! Type erasure between ron's parser and the types that are read, for the sake of build time.
//!
//! Called directly, ron is compiled again for every field type, and compiles every struct's visitor
//! four times. Here ron sees only a [`Callback`], and the types see only a [`Reader`], which passes
//! each of serde's calls to ron as a [`Request`]. Results and errors are the same as ron's own.
//!
//! Only the calls that our files need are passed on. A field of another kind, such as a
//! character, needs a new `Request`.

use std::{borrow::Cow, fmt};

use ron::error::{Error, SpannedResult};
use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::boxed::BoxedError;

type Result<T, E = BoxedError> = std::result::Result<T, E>;
type Names = &'static [&'static str];

const ONCE: &str = "serde reads each value exactly once";

pub(super) fn parse<'de, T: Deserialize<'de>>(text: &'de str) -> SpannedResult<T> {
    let mut value = None;
    let mut read = |reader: Reader<'_, 'de>| {
        value = Some(T::deserialize(reader)?);
        Ok(())
    };
    run_parser(text, Callback(&mut read))?;
    Ok(value.expect(ONCE))
}

/// Not generic, so that ron is compiled in this crate alone.
fn run_parser<'de>(text: &'de str, callback: Callback<'_, 'de>) -> SpannedResult<Scalar<'de>> {
    super::options().from_str_seed(text, callback)
}

/// A call of one of serde's methods.
enum Request {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I16,
    F32,
    F64,
    Str,
    Identifier,
    Option,
    Seq,
    Map,
    Tuple(usize),
    Newtype(&'static str),
    Struct(&'static str, Names),
    Enum(&'static str, Names),
    /// A list or a struct, whichever comes.
    Any,
    /// Whether the container that `Any` found is a list.
    IsList,
    /// The next key of a map, or the name of an enum's variant.
    Key,
    /// The next element of a list, the value after a key, or the content of a newtype variant.
    Value,
}

/// The answer to a request. Anything that has parts goes to the callback instead.
enum Scalar<'de> {
    None,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Str(Cow<'de, str>),
}

type Parser<'a, 'de, E> = dyn FnMut(Request, Callback<'_, 'de>) -> Result<Scalar<'de>, E> + 'a;

/// The parser, at a value or among the parts of one.
struct Reader<'a, 'de>(&'a mut Parser<'a, 'de, BoxedError>);

/// The code that reads a value, or its parts.
struct Callback<'a, 'de>(&'a mut dyn FnMut(Reader<'_, 'de>) -> Result<()>);

impl<'de> Reader<'_, 'de> {
    fn scalar(self, request: Request) -> Result<Scalar<'de>> {
        (self.0)(request, Callback(&mut |_| Ok(())))
    }

    fn visit_number<V: Visitor<'de>>(self, request: Request, visitor: V) -> Result<V::Value> {
        match self.scalar(request)? {
            Scalar::Bool(value) => visitor.visit_bool(value),
            Scalar::Unsigned(value) => visitor.visit_u64(value),
            Scalar::Signed(value) => visitor.visit_i64(value),
            Scalar::Float(value) => visitor.visit_f64(value),
            Scalar::None | Scalar::Str(_) => unreachable!("a number or a bool was requested"),
        }
    }

    fn visit_text<V: Visitor<'de>>(self, request: Request, visitor: V) -> Result<V::Value> {
        match self.scalar(request)? {
            Scalar::Str(Cow::Borrowed(text)) => visitor.visit_borrowed_str(text),
            Scalar::Str(Cow::Owned(text)) => visitor.visit_str(&text),
            _ => unreachable!("a string was requested"),
        }
    }

    /// Calls `read` on what the request finds. `None` is the end of a list or map, or RON's `None`.
    fn enter<T>(
        &mut self,
        request: Request,
        read: impl FnOnce(Reader<'_, 'de>) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut read = Some(read);
        let mut value = None;
        let mut callback = |reader: Reader<'_, 'de>| {
            value = Some(read.take().expect(ONCE)(reader)?);
            Ok(())
        };
        (self.0)(request, Callback(&mut callback))?;
        Ok(value)
    }

    fn next<S: DeserializeSeed<'de>>(&mut self, at: Request, seed: S) -> Result<Option<S::Value>> {
        self.enter(at, |reader| seed.deserialize(reader))
    }
}

/// Methods of `Deserializer` that make a request, and hand the result to one method of the visitor.
macro_rules! forward {
    (scalars: $($method:ident => $request:ident, $visit:ident;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.$visit(Request::$request, visitor)
        }
    )*};
    (containers: $($method:ident($($arg:ident: $type:ty),*) => $request:expr, $visit:ident;)*) => {$(
        fn $method<V: Visitor<'de>>(mut self, $($arg: $type,)* visitor: V) -> Result<V::Value> {
            Ok(self.enter($request, |reader| visitor.$visit(reader))?.expect(ONCE))
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_, 'de> {
    type Error = BoxedError;

    forward! { scalars:
        deserialize_bool => Bool, visit_number;
        deserialize_u8 => U8, visit_number;
        deserialize_u16 => U16, visit_number;
        deserialize_u32 => U32, visit_number;
        deserialize_u64 => U64, visit_number;
        deserialize_i16 => I16, visit_number;
        deserialize_f32 => F32, visit_number;
        deserialize_f64 => F64, visit_number;
        deserialize_str => Str, visit_text;
        deserialize_string => Str, visit_text;
        deserialize_identifier => Identifier, visit_text;
    }

    forward! { containers:
        deserialize_seq() => Request::Seq, visit_seq;
        deserialize_map() => Request::Map, visit_map;
        deserialize_tuple(len: usize) => Request::Tuple(len), visit_seq;
        deserialize_newtype_struct(name: &'static str) => Request::Newtype(name), visit_newtype_struct;
        deserialize_struct(name: &'static str, fields: Names) => Request::Struct(name, fields), visit_map;
        deserialize_enum(name: &'static str, variants: Names) => Request::Enum(name, variants), visit_enum;
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let mut visitor = Some(visitor);
        let mut take = || visitor.take().expect(ONCE);
        match self.enter(Request::Option, |reader| take().visit_some(reader))? {
            Some(value) => Ok(value),
            None => take().visit_none(),
        }
    }

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let visit = |reader: Reader<'_, 'de>| match Reader(reader.0).scalar(Request::IsList)? {
            Scalar::Bool(true) => visitor.visit_seq(reader),
            _ => visitor.visit_map(reader),
        };
        self.enter(Request::Any, visit)?.ok_or_else(|| de::Error::custom("Expected `(` or `[`"))
    }

    serde::forward_to_deserialize_any! {
        i8 i32 i64 char bytes byte_buf unit unit_struct tuple_struct ignored_any
    }
}

impl<'de> SeqAccess<'de> for Reader<'_, 'de> {
    type Error = BoxedError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next(Request::Value, seed)
    }
}

impl<'de> MapAccess<'de> for Reader<'_, 'de> {
    type Error = BoxedError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next(Request::Key, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        Ok(self.next(Request::Value, seed)?.expect(ONCE))
    }
}

impl<'de> EnumAccess<'de> for Reader<'_, 'de> {
    type Error = BoxedError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<(S::Value, Self)> {
        Ok((self.next(Request::Key, seed)?.expect(ONCE), self))
    }
}

impl<'de> VariantAccess<'de> for Reader<'_, 'de> {
    type Error = BoxedError;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<S::Value> {
        self.next_value_seed(seed)
    }

    forward! { containers:
        tuple_variant(len: usize) => Request::Tuple(len), visit_seq;
        struct_variant(fields: Names) => Request::Struct("", fields), visit_map;
    }
}

impl<'de> Callback<'_, 'de> {
    /// Runs the callback with a reader that `parser` serves. `E` is ron's error, but serde hides
    /// that, so the parser's own errors are set aside and the callback's are rebuilt.
    fn run<E: de::Error>(self, parser: &mut Parser<'_, 'de, E>) -> Result<Scalar<'de>, E> {
        let mut parser_error = None;
        let result = (self.0)(Reader(&mut |request, callback| {
            parser(request, callback).map_err(|error| {
                parser_error = Some(error);
                de::Error::custom("")
            })
        }));
        let Err(error) = result else { return Ok(Scalar::None) };
        // Ron adds the name of the struct or enum to the first four.
        Err(parser_error.unwrap_or_else(|| match *error.0 {
            Error::NoSuchEnumVariant { expected, found, .. } => {
                E::unknown_variant(&found, expected)
            }
            Error::NoSuchStructField { expected, found, .. } => E::unknown_field(&found, expected),
            Error::MissingStructField { field, .. } => E::missing_field(field),
            Error::DuplicateStructField { field, .. } => E::duplicate_field(field),
            other => E::custom(other),
        }))
    }
}

impl<'de> DeserializeSeed<'de> for Callback<'_, 'de> {
    type Value = Scalar<'de>;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Scalar<'de>, D::Error> {
        let mut parser = Some(parser);
        self.run(&mut |request, callback| {
            let parser = parser.take().expect(ONCE);
            match request {
                Request::Bool => bool::deserialize(parser).map(Scalar::Bool),
                Request::U8 => u8::deserialize(parser).map(|n| Scalar::Unsigned(n.into())),
                Request::U16 => u16::deserialize(parser).map(|n| Scalar::Unsigned(n.into())),
                Request::U32 => u32::deserialize(parser).map(|n| Scalar::Unsigned(n.into())),
                Request::U64 => u64::deserialize(parser).map(Scalar::Unsigned),
                Request::I16 => i16::deserialize(parser).map(|n| Scalar::Signed(n.into())),
                Request::F32 => f32::deserialize(parser).map(|x| Scalar::Float(x.into())),
                Request::F64 => f64::deserialize(parser).map(Scalar::Float),
                Request::Str => parser.deserialize_str(callback),
                Request::Identifier => parser.deserialize_identifier(callback),
                Request::Option => parser.deserialize_option(callback),
                Request::Seq => parser.deserialize_seq(callback),
                Request::Map => parser.deserialize_map(callback),
                Request::Tuple(len) => parser.deserialize_tuple(len, callback),
                Request::Newtype(name) => parser.deserialize_newtype_struct(name, callback),
                Request::Struct(name, fields) => parser.deserialize_struct(name, fields, callback),
                Request::Enum(name, variants) => parser.deserialize_enum(name, variants, callback),
                Request::Any => parser.deserialize_any(callback),
                Request::IsList | Request::Key | Request::Value => {
                    unreachable!("only a container has parts")
                }
            }
        })
    }
}

impl<'de> Visitor<'de> for Callback<'_, 'de> {
    type Value = Scalar<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`(` or `[`")
    }

    fn visit_none<E>(self) -> Result<Scalar<'de>, E> {
        Ok(Scalar::None)
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Scalar<'de>, E> {
        Ok(Scalar::Str(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Scalar<'de>, E> {
        Ok(Scalar::Str(text.to_owned().into()))
    }

    fn visit_some<D: Deserializer<'de>>(self, parser: D) -> Result<Scalar<'de>, D::Error> {
        self.deserialize(parser)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Scalar<'de>, D::Error> {
        self.deserialize(inner)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Scalar<'de>, A::Error> {
        self.run(&mut |request, callback| match request {
            Request::IsList => Ok(Scalar::Bool(true)),
            _ => Ok(list.next_element_seed(callback)?.unwrap_or(Scalar::None)),
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Scalar<'de>, A::Error> {
        self.run(&mut |request, callback| match request {
            Request::IsList => Ok(Scalar::Bool(false)),
            Request::Key => Ok(map.next_key_seed(callback)?.unwrap_or(Scalar::None)),
            _ => map.next_value_seed(callback),
        })
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Scalar<'de>, A::Error> {
        let mut access = Some(access);
        let mut variant = None;
        self.run(&mut |request, callback| {
            let Some(content) = variant.take() else {
                variant = Some(access.take().expect(ONCE).variant_seed(callback)?.1);
                return Ok(Scalar::None);
            };
            match request {
                Request::Tuple(len) => VariantAccess::tuple_variant(content, len, callback),
                Request::Struct(_, fields) => content.struct_variant(fields, callback),
                _ => content.newtype_variant_seed(callback),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Entries;

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File<'a> {
        name: &'a str,
        note: Option<String>,
        sizes: (bool, u8, u16, u32, u64, f32, f64),
        id: Option<Id>,
        shapes: Entries<Vec<Shape>>,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    struct Id(u8);

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    enum Shape {
        Dot,
        Not(Box<Shape>),
        Line(u8, Option<u8>),
        Box { a: u8, ab: Option<u8> },
    }

    #[test]
    fn every_small_change_of_a_file_gives_what_ron_itself_gives() {
        let file = r#"File(name: "a", note: Some("b\n"), sizes: (true, 255, 2, 3, 4, 0.1, 6),
            id: (7), shapes: {"c": [Dot, Not(Not(Dot)), Line(1, None), Box(a: 1, ab: 2)], "d": []})"#;
        assert!(parse::<File>(file).is_ok());
        let plain = |result: SpannedResult<File>| match result {
            Ok(file) => format!("{file:?}"),
            Err(error) => format!("{:?} {}", error.span, error.code),
        };
        for start in 0..file.len() {
            for end in start..file.len().min(start + 12) {
                for new in ["", "x", "9", "-", ",", "(", ")", "]", "\"", "\\t", "None", "1..2"] {
                    let text = [&file[..start], new, &file[end..]].concat();
                    let direct = crate::ron_text::options().from_str(&text);
                    assert_eq!(plain(parse(&text)), plain(direct), "{text}");
                }
            }
        }
    }
}

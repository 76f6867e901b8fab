//! The values that settings hold, and how they become Rust types.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Flag(bool),
    Number(i64),
    Duration(i64),
    Choice(u8),
    Text(String),
    List(Vec<Value>),
}

/// A type that a setting reads as. A value was checked against its shape when it was read,
/// and one that is missing reads as the type's zero.
pub trait FromValue {
    fn from_value(value: Option<&Value>) -> Self;
}

impl FromValue for i64 {
    fn from_value(value: Option<&Value>) -> Self {
        match value {
            Some(&(Value::Number(number) | Value::Duration(number))) => number,
            Some(&Value::Choice(index)) => index.into(),
            Some(&Value::Flag(flag)) => flag.into(),
            _ => 0,
        }
    }
}

impl FromValue for u64 {
    fn from_value(value: Option<&Value>) -> Self {
        i64::from_value(value).max(0) as u64
    }
}

impl FromValue for u32 {
    fn from_value(value: Option<&Value>) -> Self {
        u64::from_value(value) as u32
    }
}

impl FromValue for bool {
    fn from_value(value: Option<&Value>) -> Self {
        i64::from_value(value) != 0
    }
}

impl FromValue for String {
    fn from_value(value: Option<&Value>) -> Self {
        match value {
            Some(Value::Text(text)) => text.clone(),
            _ => String::new(),
        }
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Option<&Value>) -> Self {
        value.is_some().then(|| T::from_value(value))
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: Option<&Value>) -> Self {
        match value {
            Some(Value::List(items)) => {
                items.iter().map(|item| T::from_value(Some(item))).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// An author's text in each of [`Self::LANGUAGES`]. It is empty where none was given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bilingual(pub [String; 2]);

impl Bilingual {
    pub const LANGUAGES: [&str; 2] = ["en", "zh"];

    /// The text in the language with this index, or else in the other.
    pub fn or_other(&self, language: usize) -> &str {
        &self.0[if self.0[language].is_empty() { 1 - language } else { language }]
    }

    /// `None` if neither language has a text.
    pub fn into_value(self) -> Option<Value> {
        let [first, second] = self.0;
        if first == second {
            return (!first.is_empty()).then_some(Value::Text(first));
        }
        Some(Value::List(vec![Value::Text(first), Value::Text(second)]))
    }
}

impl FromValue for Bilingual {
    fn from_value(value: Option<&Value>) -> Self {
        Self([0, 1].map(|language| match value {
            Some(Value::List(texts)) => String::from_value(texts.get(language)),
            _ => String::from_value(value),
        }))
    }
}

/// Declares an enum together with the names that its variants have in a scenario.
#[macro_export]
macro_rules! choices {
    (
        $(#[$doc:meta])*
        $vis:vis enum $name:ident {
            $($(#[$variant_doc:meta])* $variant:ident = $text:literal),+ $(,)?
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis enum $name { $($(#[$variant_doc])* $variant),+ }

        impl $name {
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];
            pub const NAMES: &'static [&'static str] = &[$($text),+];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl $crate::scenario::FromValue for $name {
            fn from_value(value: Option<&$crate::scenario::Value>) -> Self {
                Self::ALL[<u32 as $crate::scenario::FromValue>::from_value(value) as usize]
            }
        }

        impl From<$name> for $crate::scenario::Value {
            fn from(choice: $name) -> Self {
                Self::Choice(choice as u8)
            }
        }
    };
}

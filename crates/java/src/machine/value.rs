//! What a variable holds.

use std::sync::Arc;

use crate::Primitive;
use crate::program::Shape;

/// Boxes and strings never change, so they live outside the heap. Their identity, which `==`
/// compares, is that of the `Arc`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
// A tag of its own is quicker to test than one that is packed into `Primitive`.
#[repr(u8)]
pub enum Value {
    #[default]
    Null,
    Primitive(Primitive),
    Boxed(Arc<Primitive>),
    String(Arc<str>),
    Object(Reference),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    /// An object of the thread's own.
    Local(u32),
    /// An object in the process's [`super::Memory`].
    Shared(u32),
}

impl Value {
    /// What a field of this shape holds until it is assigned.
    pub(super) fn default_of(shape: Shape) -> Self {
        match shape {
            Shape::Primitive(kind) => Self::Primitive(kind.zero()),
            _ => Self::Null,
        }
    }

    pub fn primitive(&self) -> Option<Primitive> {
        match self {
            Self::Primitive(value) => Some(*value),
            Self::Boxed(value) => Some(**value),
            _ => None,
        }
    }

    pub fn as_long(&self) -> Option<i64> {
        self.primitive().map(Primitive::as_long)
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// About what a JVM would spend on the value, beside the object that it refers to.
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Boxed(_) => 20,
            Self::String(text) => 44 + text.len(),
            _ => 4,
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Primitive(Primitive::Boolean(value))
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        Self::Primitive(Primitive::Int(value))
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Primitive(Primitive::Long(value))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

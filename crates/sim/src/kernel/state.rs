//! State that can be shared between clones of a world, and hashed into a key so that a search can
//! merge equal worlds.

use std::any::{Any, TypeId};
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use crate::key::KeyWriter;

/// Anything hashable, behind a `dyn`.
pub trait State: Any + Send + Sync {
    fn add_to_key(&self, key: &mut KeyWriter);
}

impl<T: Any + Hash + Send + Sync> State for T {
    fn add_to_key(&self, key: &mut KeyWriter) {
        (TypeId::of::<T>(), self).hash(key);
    }
}

/// A value of any protocol's own type: the body of a message, a timer or a local.
#[derive(Clone)]
pub struct Data(Arc<dyn State>);

impl Data {
    pub fn new(value: impl State) -> Self {
        Self(Arc::new(value))
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    pub(super) fn into_inner<T: State>(self) -> Option<Arc<T>> {
        (self.0 as Arc<dyn Any + Send + Sync>).downcast().ok()
    }
}

impl<T: State> From<Arc<T>> for Data {
    fn from(value: Arc<T>) -> Self {
        Self(value)
    }
}

impl Hash for Data {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let mut key = KeyWriter::default();
        (*self.0).add_to_key(&mut key);
        hasher.write_u128(key.take_key());
    }
}

/// A value that is left out of the key: statistics, and anything else that cannot change what
/// happens next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unkeyed<T>(pub T);

impl<T> Hash for Unkeyed<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T> Deref for Unkeyed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Unkeyed<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// A node or the checker. Clones of a world share it until one of them changes it.
pub(super) struct Shared<T: ?Sized> {
    value: Arc<T>,
    copy: fn(&T) -> Arc<T>,
    key: Option<u128>,
}

impl<T: State + ?Sized> Shared<T> {
    pub fn new(value: Arc<T>, copy: fn(&T) -> Arc<T>) -> Self {
        Self { value, copy, key: None }
    }

    pub fn get(&self) -> &T {
        &self.value
    }

    pub fn edit(&mut self) -> &mut T {
        self.key = None;
        if Arc::strong_count(&self.value) > 1 {
            self.value = (self.copy)(&self.value);
        }
        Arc::get_mut(&mut self.value).expect("a copy has one owner")
    }

    pub fn key(&mut self) -> u128 {
        *self.key.get_or_insert_with(|| {
            let mut writer = KeyWriter::default();
            T::add_to_key(&self.value, &mut writer);
            writer.take_key()
        })
    }
}

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), ..*self }
    }
}

pub(super) fn copy_of<T: Any + Clone>(value: &dyn Any) -> Arc<T> {
    Arc::new(value.downcast_ref::<T>().expect("a shared value keeps its type").clone())
}

//! A value with the revision at which it last changed.

use crate::store::Revision;

#[derive(Debug, Clone)]
pub(super) struct Versioned<T> {
    pub value: T,
    pub changed_at: Revision,
}

impl<T: PartialEq> Versioned<T> {
    pub fn new(value: T, changed_at: Revision) -> Self {
        Self { value, changed_at }
    }

    pub fn update_value(&mut self, value: T, revision: Revision) {
        if self.value != value {
            *self = Self::new(value, revision);
        }
    }
}

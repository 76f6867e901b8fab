//! The browser, as the rest of the page needs it.

pub mod address;
pub mod boot;
pub mod dom;
pub mod editor;
pub mod files;
pub mod storage;

//! Documents that outlive the process, and locks that other processes respect.

use std::time::SystemTime;

use tokio::sync::watch;

use crate::domain::error::Result;

/// Names look like `NRF-5DBF28/record`. Every method may block briefly.
pub trait Store: Send + Sync {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>>;

    /// Cheaper than reading: a value that differs once anything in the folder does, if one can be had.
    fn stamp(&self, _folder: &str) -> Option<SystemTime> {
        None
    }

    /// The documents, claims and folders in a folder; `""` is the top.
    fn list(&self, folder: &str) -> Result<Vec<String>>;

    /// Keeps all other writers out until dropped.
    fn lock(&self) -> Result<Box<dyn Writer + '_>>;

    /// A claim on `name` that is not yet held.
    fn claim(&self, name: &str) -> Result<Box<dyn Claim>>;

    fn is_held(&self, name: &str) -> bool;

    /// Changes whenever any process has written or removed something.
    fn watch(&self) -> Result<watch::Receiver<()>>;

    /// Where a user finds the document.
    fn locate(&self, name: &str) -> String;
}

pub trait Writer {
    /// Readers, and a crash, see either the old document or the new one.
    fn write(&self, name: &str, bytes: &[u8]) -> Result<()>;

    /// Removes a document or a claim.
    fn remove(&self, name: &str) -> Result<()>;

    /// Removes an empty folder, in a store that can have one.
    fn remove_folder(&self, _folder: &str) -> Result<()> {
        Ok(())
    }
}

/// Held by one at a time, until it is dropped or its process ends.
pub trait Claim: Send + Sync {
    /// Takes the claim if it is free; otherwise lets the holder know that it is wanted.
    fn try_take(&mut self) -> Result<bool>;

    /// Whether someone else is waiting for it.
    fn is_wanted(&self) -> bool;
}

//! A device's blobs: on the disk or, if they may not reach it, in this process's memory.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
};

use serde::de::DeserializeOwned;

use super::documents::{Documents, FORMAT};
use crate::{
    domain::{
        cards::{Blob, ProcessId},
        error::{Error, Result},
        state::State,
    },
    mutex::lock,
    ports::Writer,
};

/// By id, as JSON.
type Held = HashMap<String, Arc<[u8]>>;

pub struct Blobs {
    documents: Documents,
    /// By folder.
    memory: Mutex<HashMap<String, Held>>,
}

impl Blobs {
    pub fn new(documents: Documents) -> Self {
        Self {
            documents,
            memory: Mutex::default(),
        }
    }

    pub fn load<T: DeserializeOwned>(&self, folder: &str, blob: &Blob) -> Result<T> {
        let json = self.json(folder, blob)?;
        serde_json::from_slice(&json)
            .map_err(|error| self.documents.damaged(&name(folder, blob), error))
    }

    pub fn json(&self, folder: &str, blob: &Blob) -> Result<Arc<[u8]>> {
        // In any folder, as another process may have bound the clock that it was meant for.
        let in_memory = || {
            lock(&self.memory)
                .values()
                .find_map(|held| held.get(&blob.id).cloned())
        };
        if let Some(json) = blob.json.clone().or_else(in_memory) {
            return Ok(json);
        }
        let name = name(folder, blob);
        let missing = || Error::Store(format!("{} is missing", self.documents.store.locate(&name)));
        let bytes = self.documents.store.read(&name)?.ok_or_else(missing)?;
        let content: Box<serde_json::value::RawValue> = self.documents.parse(&name, &bytes)?;
        Ok(content.get().as_bytes().into())
    }

    /// Puts their contents into a state that is to be written to another folder.
    pub fn attach(&self, folder: &str, state: &mut State) {
        for blob in state.blobs_mut() {
            blob.json = self.json(folder, blob).ok();
        }
    }

    /// Takes into memory those that `process` holds, and forgets all others.
    pub fn hold(&self, folder: &str, state: &mut State, process: &ProcessId) {
        let own = state
            .blobs_mut()
            .filter(|blob| blob.holder.as_ref() == Some(process));
        let held: Held = own
            .filter_map(|blob| Some((blob.id.clone(), self.json(folder, blob).ok()?)))
            .collect();
        let mut memory = lock(&self.memory);
        match held.is_empty() {
            true => memory.remove(folder),
            false => memory.insert(folder.into(), held),
        };
    }

    /// Writes the new ones that belong on the disk. `files` is what the folder has.
    pub fn save(
        &self,
        writer: &dyn Writer,
        folder: &str,
        files: &[String],
        state: &mut State,
    ) -> Result<()> {
        let mut written = HashSet::new();
        for blob in state.blobs_mut().filter(|blob| blob.holder.is_none()) {
            let Some(json) = blob
                .json
                .as_ref()
                .filter(|_| written.insert(blob.id.clone()))
            else {
                continue;
            };
            let head = format!(r#"{{"format":{FORMAT},"content":"#);
            let (name, bytes) = (name(folder, blob), [head.as_bytes(), json, b"}"].concat());
            // A file that is there but damaged is mended.
            if !files.contains(&blob.id)
                || self.documents.store.read(&name)?.as_ref() != Some(&bytes)
            {
                writer.write(&name, &bytes)?;
            }
        }
        Ok(())
    }

    /// Removes the files that nothing refers to any more.
    pub fn sweep(
        &self,
        writer: &dyn Writer,
        folder: &str,
        files: &[String],
        state: &mut State,
    ) -> Result<()> {
        let saved = state.blobs_mut().filter(|blob| blob.holder.is_none());
        let used: HashSet<_> = saved.map(|blob| blob.id.clone()).collect();
        let mut unused = files
            .iter()
            .filter(|file| file.starts_with("blob-") && !used.contains(*file));
        unused.try_for_each(|file| writer.remove(&format!("{folder}/{file}")))
    }
}

/// An id comes from a file, and must not lead out of the folder.
fn name(folder: &str, blob: &Blob) -> String {
    let id = blob
        .id
        .replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    format!("{folder}/{id}")
}

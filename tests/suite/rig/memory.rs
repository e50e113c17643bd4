//! A store in memory, which can be told that its disk is full.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{Arc, Mutex, MutexGuard},
};

use ppclock::{
    domain::error::{Error, Result},
    ports::{Claim, Store, Writer},
};
use tokio::sync::watch;

#[derive(Clone, Default)]
pub struct Memory {
    contents: Arc<Mutex<Contents>>,
    /// How many more changes the process behind this handle makes before it is killed.
    life: Arc<Mutex<Option<usize>>>,
}

#[derive(Default)]
pub struct Contents {
    pub documents: BTreeMap<String, Vec<u8>>,
    /// How many more writes succeed.
    pub room: Option<usize>,
    /// The length of the longest document that still fits.
    pub largest: Option<usize>,
    changed: watch::Sender<()>,
    /// Whether each claim is held, and how many wait for it.
    claims: HashMap<String, (bool, usize)>,
}

impl Memory {
    pub fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap()
    }

    pub fn for_another_process(&self) -> Self {
        Self {
            contents: self.contents.clone(),
            life: Arc::default(),
        }
    }

    pub fn kill(&self) {
        self.kill_after(0);
    }

    pub fn kill_after(&self, changes: usize) {
        *self.life.lock().unwrap() = Some(changes);
    }

    pub fn is_dead(&self) -> bool {
        *self.life.lock().unwrap() == Some(0)
    }

    fn spend(&self) -> Result<()> {
        if let Some(left) = &mut *self.life.lock().unwrap() {
            *left = left.checked_sub(1).ok_or(Error::Store("killed".into()))?;
        }
        Ok(())
    }

    /// Whether these words are anywhere on the disk.
    pub fn has_text(&self, words: &str) -> bool {
        self.contents()
            .documents
            .values()
            .any(|bytes| String::from_utf8_lossy(bytes).contains(words))
    }
}

impl Store for Memory {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.contents().documents.get(name).cloned())
    }

    /// The rig works on one thread, so there is nobody to keep out. The simulation has real locks.
    fn lock(&self) -> Result<Box<dyn Writer + '_>> {
        if self.is_dead() {
            return Err(Error::Store("killed".into()));
        }
        Ok(Box::new(self.clone()))
    }

    fn claim(&self, name: &str) -> Result<Box<dyn Claim>> {
        self.contents().claims.entry(name.into()).or_default();
        self.contents().changed.send_replace(());
        Ok(Box::new(MemoryClaim {
            memory: self.clone(),
            name: name.into(),
            held: false,
            asking: false,
        }))
    }

    fn list(&self, folder: &str) -> Result<Vec<String>> {
        let contents = self.contents();
        let inside = |name: &String| match folder {
            "" => name.split('/').next().map(Into::into),
            _ => Some(name.strip_prefix(folder)?.strip_prefix('/')?.to_owned()),
        };
        let names: BTreeSet<_> = contents
            .documents
            .keys()
            .chain(contents.claims.keys())
            .filter_map(inside)
            .collect();
        Ok(names.into_iter().collect())
    }

    fn is_held(&self, name: &str) -> bool {
        self.contents()
            .claims
            .get(name)
            .is_some_and(|(held, _)| *held)
    }

    fn watch(&self) -> Result<watch::Receiver<()>> {
        Ok(self.contents().changed.subscribe())
    }

    fn locate(&self, name: &str) -> String {
        name.into()
    }
}

impl Writer for Memory {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.spend()?;
        let mut contents = self.contents();
        if contents
            .largest
            .is_some_and(|largest| bytes.len() > largest)
        {
            return Err(Error::Store("the disk is full".into()));
        }
        if let Some(room) = contents.room.as_mut().filter(|_| !bytes.is_empty()) {
            *room = room
                .checked_sub(1)
                .ok_or(Error::Store("the disk is full".into()))?;
        }
        contents.documents.insert(name.into(), bytes.into());
        contents.changed.send_replace(());
        Ok(())
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.spend()?;
        let mut contents = self.contents();
        contents.documents.remove(name);
        contents.claims.remove(name);
        contents.changed.send_replace(());
        Ok(())
    }
}

struct MemoryClaim {
    memory: Memory,
    name: String,
    held: bool,
    asking: bool,
}

impl Claim for MemoryClaim {
    fn try_take(&mut self) -> Result<bool> {
        let mut contents = self.memory.contents();
        let (held, asking) = contents.claims.get_mut(&self.name).unwrap();
        self.held = !*held && (self.asking || *asking == 0);
        *held |= self.held;
        *asking = *asking + usize::from(!self.held) - usize::from(self.asking);
        self.asking = !self.held;
        Ok(self.held)
    }

    fn is_wanted(&self) -> bool {
        self.memory.contents().claims[&self.name].1 > 0
    }
}

impl Drop for MemoryClaim {
    fn drop(&mut self) {
        let mut contents = self.memory.contents();
        if let Some((held, asking)) = contents.claims.get_mut(&self.name) {
            *held &= !self.held;
            *asking -= usize::from(self.asking);
        }
    }
}

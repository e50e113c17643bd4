//! One process's hold on a real store, with the system's own locks, on a disk that can fill.

use std::{
    path::Path,
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use ppclock::{
    adapters::files::Files,
    domain::error::{Error, Result},
    ports::{Claim, Store, Writer},
};
use tokio::sync::watch;

use super::life::Life;

/// What the processes share.
pub struct Disk {
    /// For how many more documents. `None` is no limit.
    pub room: Mutex<Option<usize>>,
    /// How many writes found no room.
    pub refused: Mutex<usize>,
    // These two stand in for the system's watcher and a folder's time, which know nothing of
    // paused time.
    changed: watch::Sender<()>,
    stamp: Mutex<SystemTime>,
    /// Called before each lock, which is at least once between any two pictures.
    on_lock: Box<dyn Fn() + Send + Sync>,
}

impl Disk {
    pub fn new(on_lock: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            room: Mutex::default(),
            refused: Mutex::default(),
            changed: Default::default(),
            stamp: Mutex::new(SystemTime::UNIX_EPOCH),
            on_lock: Box::new(on_lock),
        }
    }
}

pub struct Handle {
    files: Files,
    disk: Arc<Disk>,
    life: Life,
}

impl Handle {
    pub fn new(folder: &Path, disk: Arc<Disk>, life: Life) -> Self {
        let files = Files::new(folder.into());
        Self { files, disk, life }
    }

    fn change(&self) -> Result<()> {
        *self.disk.stamp.lock().unwrap() += Duration::from_secs(1);
        self.life.spend().then_some(()).ok_or_else(killed)
    }
}

fn killed() -> Error {
    Error::Store("killed".into())
}

impl Store for Handle {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.files.read(name)
    }

    fn stamp(&self, _: &str) -> Option<SystemTime> {
        Some(*self.disk.stamp.lock().unwrap())
    }

    fn list(&self, folder: &str) -> Result<Vec<String>> {
        self.files.list(folder)
    }

    fn lock(&self) -> Result<Box<dyn Writer + '_>> {
        (self.disk.on_lock)();
        if self.life.is_over() {
            return Err(killed());
        }
        Ok(Box::new(Locked(self.files.lock()?, self)))
    }

    fn claim(&self, name: &str) -> Result<Box<dyn Claim>> {
        self.files.claim(name)
    }

    fn is_held(&self, name: &str) -> bool {
        self.files.is_held(name)
    }

    fn watch(&self) -> Result<watch::Receiver<()>> {
        Ok(self.disk.changed.subscribe())
    }

    fn locate(&self, name: &str) -> String {
        name.into()
    }
}

struct Locked<'a>(Box<dyn Writer + 'a>, &'a Handle);

impl Writer for Locked<'_> {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let disk = &self.1.disk;
        match &mut *disk.room.lock().unwrap() {
            Some(0) if !bytes.is_empty() => {
                *disk.refused.lock().unwrap() += 1;
                return Err(Error::Store("the disk is full".into()));
            }
            room => *room = room.map(|room| room.saturating_sub(1)),
        }
        self.1.change()?;
        disk.changed.send_replace(());
        self.0.write(name, bytes)
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.1.change()?;
        self.0.remove(name)
    }
}

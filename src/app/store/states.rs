//! Each device's [`State`]: one document, changed under the store's lock.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
    time::SystemTime,
};

use jiff::tz::TimeZone;
use serde::de::DeserializeOwned;

use super::{
    blobs::Blobs,
    documents::{self, Documents, encode},
    format1,
    hand_over::{drop_waiting, hand_over},
    processes::{Process, Role},
};
use crate::{
    domain::{
        cards::{Blob, ProcessId},
        error::{Error, Result},
        identity::ClockId,
        record::Buffer,
        state::{Presented, State},
        zone::Zone,
    },
    mutex::lock,
    ports::{Host, Store, Writer},
};

/// What is saved before any clock is bound waits in a folder of its own.
pub const UNBOUND: &str = "unbound";

/// Empty files, which a full disk still has room for. They say that the record is behind.
const BEHIND: &str = "behind";
const TORN: &str = "torn";
/// With a process's id after it: that process drew cards, and could not record it.
const DRAWN: &str = "drawn-";

pub fn folder(id: &ClockId) -> &str {
    id.name()
}

pub struct States {
    pub documents: Documents,
    pub process: Process,
    pub(super) blobs: Blobs,
    host: Arc<dyn Host>,
    /// Keeps this process's threads apart even when the store's lock cannot be had.
    updating: Mutex<()>,
    /// By folder.
    unwritten: Mutex<HashMap<String, Unwritten>>,
    /// The state that was read last, which status calls ask for again and again.
    recent: Mutex<Option<(String, SystemTime, Arc<State>)>>,
    /// By folder. A call reads its state dozens of times, and parses it only when it has changed.
    parsed: Mutex<HashMap<String, Parsed>>,
    /// A binding that could not be written, and goes with the next state that can.
    pub(super) unwritten_binding: Mutex<Option<ClockId>>,
    /// Changes for which nobody waits any more, with their folders. What is left of them goes
    /// with the next update.
    concluded: Mutex<Vec<(String, String)>>,
}

/// A document, and the state that it holds.
type Parsed = (Vec<u8>, Arc<State>);

/// A state that the store had no room for. It holds until another process writes one.
#[derive(Clone)]
struct Unwritten {
    state: State,
    stored: Option<Vec<u8>>,
    why: Error,
}

/// A state, and what it was read from.
pub(super) struct Loaded {
    pub state: Arc<State>,
    stored: Option<Vec<u8>>,
    files: Vec<String>,
}

pub(super) struct Transaction<'a> {
    states: &'a States,
    pub writer: Result<Box<dyn Writer + 'a>>,
    _updating: MutexGuard<'a, ()>,
}

impl States {
    pub fn new(store: Arc<dyn Store>, host: Arc<dyn Host>) -> Self {
        let documents = Documents {
            store: store.clone(),
        };
        Self {
            blobs: Blobs::new(documents.clone()),
            documents,
            process: Process::new(store),
            host,
            updating: Mutex::default(),
            unwritten: Mutex::default(),
            recent: Mutex::default(),
            parsed: Mutex::default(),
            unwritten_binding: Mutex::default(),
            concluded: Mutex::default(),
        }
    }

    /// Without an id it is the clock that is bound, if one is by now.
    fn folder(&self, id: Option<&ClockId>) -> Result<String> {
        Ok(match id {
            Some(id) => folder(id).into(),
            None => self
                .documents
                .get(&documents::binding())?
                .map_or(UNBOUND.into(), |id| folder(&id).into()),
        })
    }

    pub fn read(&self, id: Option<&ClockId>) -> Result<Arc<State>> {
        let folder = self.folder(id)?;
        let stamp = self.documents.store.stamp(&folder);
        if let Some((name, then, state)) = &*lock(&self.recent)
            && (name, Some(*then)) == (&folder, stamp)
        {
            return Ok(state.clone());
        }
        let state = self.load_state(&folder)?.state;
        *lock(&self.recent) = stamp.map(|stamp| (folder, stamp, state.clone()));
        Ok(state)
    }

    pub fn load<T: DeserializeOwned>(&self, id: Option<&ClockId>, blob: &Blob) -> Result<T> {
        self.blobs.load(&self.folder(id)?, blob)
    }

    /// If the change cannot be written, this process goes on with it in memory, so that a full
    /// disk keeps nobody from their clock. `unwritten` then says why.
    pub fn update<R>(
        &self,
        id: Option<&ClockId>,
        change: impl FnOnce(&mut State) -> Result<R>,
    ) -> Result<R> {
        let transaction = self.begin();
        transaction.update(&self.folder(id)?, false, change)
    }

    /// For a change that is worth nothing unless it is written.
    pub fn save<R>(
        &self,
        id: Option<&ClockId>,
        change: impl FnOnce(&mut State) -> Result<R>,
    ) -> Result<R> {
        let transaction = self.begin();
        transaction.update(&self.folder(id)?, true, change)
    }

    pub fn unwritten(&self, id: Option<&ClockId>) -> Option<Error> {
        let folder = self.folder(id).ok()?;
        Some(lock(&self.unwritten).get(&folder)?.why.clone())
    }

    /// Whether another process drew cards and could not record it. The next state that is
    /// written has the runner put the screen right.
    pub fn has_unrecorded_drawing(&self, id: Option<&ClockId>) -> bool {
        let files = self
            .folder(id)
            .and_then(|folder| self.documents.store.list(&folder));
        files.is_ok_and(|files| self.has_foreign_mark(&files))
    }

    fn has_foreign_mark(&self, files: &[String]) -> bool {
        let mut drawers = files.iter().filter_map(|file| file.strip_prefix(DRAWN));
        drawers.any(|drawer| drawer != self.process.id.0)
    }

    pub fn forget_change(&self, id: Option<&ClockId>, change: &str) {
        if let Ok(folder) = self.folder(id) {
            lock(&self.concluded).push((folder, change.into()));
        }
    }

    /// The devices that have a state.
    pub fn devices(&self) -> Vec<Option<ClockId>> {
        let folders = self.documents.store.list("").unwrap_or_default();
        let id = |folder: &String| match folder.parse() {
            Ok(id) => Some(Some(id)),
            Err(_) => (folder == UNBOUND).then_some(None),
        };
        folders.iter().filter_map(id).collect()
    }

    /// A zone as the store names it; `None` is the host's.
    pub fn zone(&self, name: Option<&str>) -> Zone {
        let named = name.and_then(|name| Zone::parse(name, |name| self.host.zone(name)).ok());
        named.unwrap_or_else(|| Zone::of_host(self.host.own_zone(), self.host.now()))
    }

    pub fn zone_of(&self, state: &State) -> TimeZone {
        self.zone(state.zone.as_deref()).rules
    }

    pub(super) fn begin(&self) -> Transaction<'_> {
        let updating = lock(&self.updating);
        let writer = self.documents.store.lock().and_then(|writer| {
            self.process.take(Role::Alive, &*writer)?;
            Ok(writer)
        });
        Transaction {
            states: self,
            writer,
            _updating: updating,
        }
    }

    pub(super) fn load_state(&self, folder: &str) -> Result<Loaded> {
        let stored = self.documents.store.read(&format!("{folder}/record"))?;
        let own = lock(&self.unwritten)
            .get(folder)
            .filter(|own| own.stored == stored)
            .map(|own| own.state.clone());
        let files = self.documents.store.list(folder)?;
        let is_behind = own.is_none() && files.iter().any(|file| file == BEHIND);
        let mut state = match own {
            Some(mut own) => {
                // Other processes may be drawing too, with no way to say so.
                own.record.picture_at = None;
                Arc::new(own)
            }
            None => self.parse(folder, stored.as_deref())?,
        };
        if is_behind {
            let record = &mut Arc::make_mut(&mut state).record;
            record.distrust();
            record.picture = None;
        }
        if files.iter().any(|file| file == TORN) {
            Arc::make_mut(&mut state).record.tear(Buffer::Screen);
        }
        Ok(Loaded {
            state,
            stored,
            files,
        })
    }

    /// A state of format 1 is converted in memory, and written with the first change.
    fn parse(&self, folder: &str, stored: Option<&[u8]>) -> Result<Arc<State>> {
        if let Some((bytes, state)) = lock(&self.parsed).get(folder)
            && Some(&bytes[..]) == stored
        {
            return Ok(state.clone());
        }
        let name = format!("{folder}/record");
        match stored {
            Some(bytes) if self.documents.format(&name, bytes)? > 1 => {
                let state: Arc<State> = self.documents.parse(&name, bytes)?;
                lock(&self.parsed).insert(folder.into(), (bytes.into(), state.clone()));
                Ok(state)
            }
            old => format1::convert(&self.documents, folder, old, self.host.now()).map(Arc::new),
        }
    }
}

impl Transaction<'_> {
    pub fn update<R>(
        &self,
        folder: &str,
        must_write: bool,
        change: impl FnOnce(&mut State) -> Result<R>,
    ) -> Result<R> {
        let states = self.states;
        let Loaded {
            state,
            stored,
            files,
        } = states.load_state(folder)?;
        let mut state = Arc::unwrap_or_clone(state);
        let was_unwritten = lock(&states.unwritten)
            .get(folder)
            .is_some_and(|own| own.stored == stored);
        let own = lock(&states.concluded)
            .clone()
            .into_iter()
            .filter(|(own, _)| own == folder);
        let (concluded, process) = (own.map(|(_, id)| id).collect::<Vec<_>>(), &states.process);
        // A process that ends withdraws the changes that it was waiting for.
        let is_awaited =
            |id: &String, owner: &ProcessId| !concluded.contains(id) && process.is_alive(owner);
        state.pending.retain(|pending| {
            pending.committed.is_some() || is_awaited(&pending.id, &pending.owner)
        });
        state
            .receipts
            .retain(|receipt| is_awaited(&receipt.id, &receipt.owner));
        let result = change(&mut state)?;
        state.tidy(states.host.now(), &states.zone_of(&state), &process.id);

        let binds = lock(&states.unwritten_binding)
            .as_ref()
            .is_some_and(|id| self::folder(id) == folder);
        let has_mark = states.has_foreign_mark(&files);
        let believed = (binds || was_unwritten || has_mark).then(|| state.clone());
        if binds {
            hand_over_late(states, &mut state)?;
        }
        if was_unwritten {
            // Another process may have drawn since, with no way to say so.
            state.record.distrust();
            state.record.picture = None;
        }
        if has_mark {
            state.presented = Some(Presented::default());
        }
        let written = self.write(folder, &files, &mut state, stored.as_deref());
        match written {
            Err(why) if must_write => return Err(why),
            Err(why) => {
                // While the disk is full, those amendments would only cause redraws without end.
                state = believed.unwrap_or(state);
                if !was_unwritten {
                    // Another process may have drawn without being able to say so.
                    state.record.distrust();
                }
                self.mark_behind(folder, &state);
                states.blobs.hold(folder, &mut state, &process.id);
                lock(&states.unwritten).insert(folder.into(), Unwritten { state, stored, why });
            }
            Ok(()) => {
                lock(&states.unwritten).remove(folder);
                lock(&states.concluded).retain(|(_, id)| !concluded.contains(id));
            }
        }
        lock(&states.recent).take();
        Ok(result)
    }

    /// Blobs first and removals last, so that a kill at any point leaves a whole state.
    fn write(
        &self,
        folder: &str,
        files: &[String],
        state: &mut State,
        stored: Option<&[u8]>,
    ) -> Result<()> {
        let (states, bytes) = (self.states, encode(state));
        if stored.is_none() && *state == State::default() {
            return Ok(());
        }
        let writer = &**self.writer.as_ref().map_err(Error::clone)?;
        states.blobs.save(writer, folder, files, state)?;
        if stored != Some(&bytes) {
            writer.write(&format!("{folder}/record"), &bytes)?;
        }
        let mut unwritten = lock(&states.unwritten_binding);
        if let Some(id) = unwritten.as_ref().filter(|id| self::folder(id) == folder) {
            let bind = |bound: &mut Option<ClockId>| *bound = bound.take().or(Some(id.clone()));
            states
                .documents
                .update(writer, &documents::binding(), bind)?;
            *unwritten = None;
        }
        states.blobs.hold(folder, state, &states.process.id);
        let marks = files
            .iter()
            .filter(|file| [BEHIND, TORN].contains(&file.as_str()) || file.starts_with(DRAWN));
        let mut spent = marks.chain(format1::converted_files(&states.documents, folder, files));
        let swept = states.blobs.sweep(writer, folder, files, state);
        if let Err(error) =
            swept.and(spent.try_for_each(|file| writer.remove(&format!("{folder}/{file}"))))
        {
            tracing::warn!(%error, "a file that is no longer needed stays for now");
        }
        Ok(())
    }

    /// Where even this fails, nothing more can be done.
    fn mark_behind(&self, folder: &str, state: &State) {
        if let Ok(writer) = &self.writer {
            let torn = format!("{folder}/{TORN}");
            let _ = writer.write(&format!("{folder}/{BEHIND}"), &[]);
            // So it is from just before a drawing of cards until that is settled.
            if state.presented == Some(Presented::default()) {
                let _ = writer.write(
                    &format!("{folder}/{DRAWN}{}", self.states.process.id.0),
                    &[],
                );
            }
            let _ = match state.record.torn.is_empty() {
                true => writer.remove(&torn),
                false => writer.write(&torn, &[]),
            };
        }
    }
}

/// For a binding that is written late: other processes may have saved cards since it was made.
fn hand_over_late(states: &States, state: &mut State) -> Result<()> {
    if states.documents.get(&documents::binding())?.is_some() {
        return Ok(());
    }
    let mut unbound = Arc::unwrap_or_clone(states.load_state(UNBOUND)?.state);
    drop_waiting(&mut unbound);
    states.blobs.attach(UNBOUND, &mut unbound);
    hand_over(unbound, state);
    Ok(())
}

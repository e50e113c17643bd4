//! The sessions of clients that use the handshake. Clients rarely end theirs, so the
//! longest unused one makes room for a new one; its client gets 404 and initializes again.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
};

use uuid::Uuid;

use crate::{
    adapters::mcp::{Session, Terms},
    mutex::lock,
};

pub const SESSIONS: usize = 1024;

#[derive(Default)]
pub(super) struct Sessions(Mutex<Table>);

#[derive(Default)]
struct Table {
    /// Each with the counter's value at its last use.
    open: HashMap<Uuid, (Arc<Session>, u64)>,
    counter: u64,
}

impl Sessions {
    pub fn open(&self, terms: Terms) -> Uuid {
        let Table { open, counter } = &mut *self.table();
        if open.len() >= SESSIONS {
            let stalest = open
                .iter()
                .min_by_key(|(_, (s, used))| (!s.is_idle(), *used));
            if let Some((&id, _)) = stalest {
                open.remove(&id);
            }
        }
        let (id, session) = (Uuid::new_v4(), Session::default());
        session.agree(terms);
        open.insert(id, (Arc::new(session), *counter));
        id
    }

    pub fn find(&self, id: &[u8]) -> Option<Arc<Session>> {
        let Table { open, counter } = &mut *self.table();
        let (session, used) = open.get_mut(&Uuid::try_parse_ascii(id).ok()?)?;
        *used = *counter;
        Some(session.clone())
    }

    /// Whether there was such a session. Its calls run on, since nobody cancelled them.
    pub fn close(&self, id: &[u8]) -> bool {
        Uuid::try_parse_ascii(id).is_ok_and(|id| self.table().open.remove(&id).is_some())
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        let mut table = lock(&self.0);
        table.counter += 1;
        table
    }
}

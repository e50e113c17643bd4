//! The kinds of source, and the data that they last gave.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::domain::{
    error::Error,
    sources::{
        Source, Validators,
        calendar::Calendar,
        feed::Feed,
        weather::{Forecast, Location, Units},
    },
};

/// One thing to read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    /// With the days that are shown.
    Calendar(Source, u16),
    Weather(Location, Units),
    Feed(Source),
    /// With the paths of the fields that are used. The empty path is the whole.
    Json(Source, BTreeSet<Vec<String>>),
    Picture(Source),
    Folder(String),
}

/// The last good data of each need, under a hash of it, which gives no URL away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Data(BTreeMap<String, SourceData>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceData {
    pub held: Held,
    #[serde(flatten)]
    pub validators: Validators,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Held {
    /// With the start and end of the window that it was read for.
    Calendar(Calendar, [Timestamp; 2]),
    Weather(Forecast),
    Feed(Feed),
    /// As text, which the store gives back digit for digit.
    Json(String),
    /// As a `data:` URI.
    Picture(String),
    Folder(Vec<String>),
}

/// Some servers make up new validators for every answer, and that is no change.
impl PartialEq for SourceData {
    fn eq(&self, other: &Self) -> bool {
        self.held == other.held
    }
}

impl Need {
    fn key(&self) -> String {
        let spelt = serde_json::to_vec(self).unwrap_or_default();
        hex::encode(&Sha256::digest(spelt)[..8])
    }

    /// How many days of a calendar are shown.
    pub fn days(&self) -> Option<u16> {
        match self {
            Self::Calendar(_, days) => Some(*days),
            _ => None,
        }
    }

    /// The fields of `value` that lie on one of `paths`.
    pub fn used_part(value: Value, paths: &[&[String]]) -> Value {
        let Value::Object(fields) = value else {
            return value;
        };
        if paths.iter().any(|path| path.is_empty()) {
            return fields.into();
        }
        let used = fields.into_iter().filter_map(|(key, field)| {
            let below = paths.iter().filter(|path| path[0] == key);
            let below: Vec<_> = below.map(|path| &path[1..]).collect();
            (!below.is_empty()).then(|| (key, Self::used_part(field, &below)))
        });
        used.collect()
    }
}

impl Data {
    pub fn get(&self, need: &Need) -> Option<&SourceData> {
        self.0.get(&need.key())
    }

    /// With `None`, the need has no data.
    pub fn set(&mut self, need: &Need, entry: Option<SourceData>) {
        match entry {
            Some(entry) => self.0.insert(need.key(), entry),
            None => self.0.remove(&need.key()),
        };
    }

    pub(super) fn held(&self, need: &Need) -> Option<&Held> {
        self.get(need).map(|entry| &entry.held)
    }
}

pub(super) fn unread(path: &str) -> Error {
    Error::invalid(path, "has no data, as its source has not been read yet")
}

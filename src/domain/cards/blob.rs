//! The bulky parts of a card, which are kept apart from it and named by their hash.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// One run of a ppclock program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ProcessId(pub String);

#[derive(Clone, Serialize, Deserialize)]
pub struct Blob {
    pub id: String,
    /// If it may not reach the disk, the process that has it in memory.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holder: Option<ProcessId>,
    /// As JSON, until the store has it.
    #[serde(skip)]
    pub json: Option<Arc<[u8]>>,
}

impl Blob {
    pub fn new(value: &impl Serialize, holder: Option<ProcessId>) -> Self {
        let json = serde_json::to_vec(value).expect("our own types have string keys");
        Self {
            id: format!("blob-{}", digest(&json)),
            holder,
            json: Some(json.into()),
        }
    }

    /// Stands for a picture of which nobody has a copy.
    pub fn lost() -> Self {
        Self {
            id: "lost".into(),
            holder: Some(ProcessId::default()),
            json: None,
        }
    }

    /// Takes it off the disk.
    pub fn hand_to(&mut self, process: &ProcessId) {
        self.holder.get_or_insert_with(|| process.clone());
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        (&self.id, &self.holder) == (&other.id, &other.holder)
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.id)
    }
}

pub fn digest(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..16])
}

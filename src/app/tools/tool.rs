//! What a tool declares.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::context::{Context, Plan};
use crate::{
    domain::{
        error::{Error, Result},
        limits::NAME_CHARACTERS,
    },
    ports::Annotations,
};

/// Implemented by the type of a tool's arguments, whose field comments describe them.
pub trait Tool: DeserializeOwned + JsonSchema {
    const SPEC: Spec;

    /// Checks the arguments and says what to do. It must be quick.
    fn plan(self, context: &Context) -> Result<Plan>;
}

pub struct Spec {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub example: &'static str,
    pub annotations: Annotations,
    pub reach: Reach,
}

/// Which of the shared arguments a tool takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Host,
    /// Reads what the host keeps for a device: `device`.
    Store,
    /// Takes a turn with a device: `device` and `block`.
    Clock,
}

pub const READS: Annotations = Annotations {
    read_only: true,
    destructive: false,
    idempotent: true,
    open_world: false,
};
/// A second call changes nothing more.
pub const SETS: Annotations = Annotations {
    read_only: false,
    ..READS
};
/// A second call goes a step further.
pub const STEPS: Annotations = Annotations {
    idempotent: false,
    ..SETS
};
/// Something that was kept may be lost.
pub const OVERWRITES: Annotations = Annotations {
    destructive: true,
    ..SETS
};
pub const ANYTHING: Annotations = Annotations {
    destructive: true,
    ..STEPS
};

pub fn yes() -> bool {
    true
}

/// The name of a card or an area.
pub fn checked_name(argument: &str, text: &str) -> Result<String> {
    let name = text.trim();
    if !(1..=NAME_CHARACTERS).contains(&name.chars().count()) {
        return Err(Error::invalid(
            argument,
            format!("takes 1 to {NAME_CHARACTERS} characters"),
        ));
    }
    Ok(name.to_owned())
}

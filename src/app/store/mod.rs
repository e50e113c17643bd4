//! The store, typed and versioned. `docs/store.md` describes it.

mod binding;
mod blobs;
mod documents;
mod format1;
mod hand_over;
mod processes;
mod states;

pub use binding::{alias, bind, finish_rename, forget, introduce, rename};
pub use documents::{Doc, binding, known};
pub use processes::Role;
pub use states::{States, folder};

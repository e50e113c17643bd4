//! The layout language as callers write it: its catalog, its shorthands and its limits.

pub mod catalog;
pub mod limits;
pub mod read;
pub mod shorthand;
mod table;

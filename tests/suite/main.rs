//! The integration tests, in one binary.

mod architecture;
mod cards;
mod clock;
mod families;
mod labels;
mod load;
mod pictures;
mod programs;
mod rig;
mod simulation;
mod sources;
mod text;
mod tools;
mod wire;

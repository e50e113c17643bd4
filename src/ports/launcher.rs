//! Starting the process that runs the plan when no server does.

pub trait Launcher: Send + Sync {
    /// It shares this process's store and configuration. This blocks briefly.
    fn start_background(&self) -> std::io::Result<Launched>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launched {
    /// It outlives this process.
    Detached,
    /// A Windows job forbids it to leave, and may end it along with this process.
    InJob,
}

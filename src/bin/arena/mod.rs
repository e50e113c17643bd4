//! Keeping a busy server's memory flat under glibc.

/// glibc gives each thread an arena of its own, and each arena keeps what was freed in it. So
/// memory grows with every burst of threads, to twice what one arena needs. Without `unsafe`
/// the limit can only be set before the start, so the program starts again, with the same id.
/// If it cannot, it goes on as it is.
pub fn restart_with_one_arena() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::{env, os::unix::process::CommandExt, process::Command};

        const LIMIT: &str = "MALLOC_ARENA_MAX";
        if let (None, Ok(program)) = (env::var_os(LIMIT), env::current_exe()) {
            let mut again = Command::new(program);
            let _ = again.args(env::args_os().skip(1)).env(LIMIT, "1").exec();
        }
    }
}

//! Starts a program that outlives this one, and shares none of its pipes, console or signals.

use std::{io, path::Path};

use crate::ports::Launched;

#[cfg(unix)]
pub fn spawn(program: &Path, arguments: &[String]) -> io::Result<Launched> {
    use std::{
        os::unix::process::CommandExt,
        process::{Command, Stdio},
    };

    let mut child = Command::new(program)
        .args(arguments)
        .current_dir("/")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()?;
    // A child that nobody waits for would stay in the process table.
    std::thread::spawn(move || child.wait());
    Ok(Launched::Detached)
}

/// The standard library would let the child inherit our pipes, whose readers would then wait for
/// it to end.
#[cfg(windows)]
pub fn spawn(program: &Path, arguments: &[String]) -> io::Result<Launched> {
    use winsafe::{
        CreateProcess, STARTUPINFO,
        co::{CREATE, STARTF},
    };

    let (path, folder) = (program.to_string_lossy(), program.parent());
    let words = std::iter::once(&*path).chain(arguments.iter().map(String::as_str));
    let line = words.map(quoted).collect::<Vec<_>>().join(" ");
    let create = |flags| {
        // No standard handles are named, so the child has none.
        let mut startup = STARTUPINFO::default();
        startup.dwFlags = STARTF::USESTDHANDLES;
        CreateProcess(
            Some(&path),
            Some(&line),
            None,
            None,
            false,
            CREATE::NO_WINDOW | CREATE::NEW_PROCESS_GROUP | flags,
            &[],
            folder.and_then(Path::to_str),
            &mut startup,
        )
    };
    create(CREATE::BREAKAWAY_FROM_JOB)
        .map(|_| Launched::Detached)
        .or_else(|_| create(CREATE::NoValue).map(|_| Launched::InJob))
        .map_err(|error| io::Error::from_raw_os_error(error.raw().cast_signed()))
}

/// As one word of a Windows command line, where backslashes are doubled only before a quote.
#[cfg(any(windows, test))]
fn quoted(word: &str) -> String {
    let parts = word.split('"').map(|part| {
        let last_backslashes = &part[part.trim_end_matches('\\').len()..];
        format!("{part}{last_backslashes}")
    });
    format!("\"{}\"", parts.collect::<Vec<_>>().join("\\\""))
}

#[test]
fn a_windows_word_keeps_its_quotes_and_backslashes() {
    assert_eq!(quoted(r"C:\my clock\"), r#""C:\my clock\\""#);
    assert_eq!(quoted(r#"a\"b"c"#), r#""a\\\"b\"c""#);
}

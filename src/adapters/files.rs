//! The store as a folder of JSON files, with OS file locks.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::Mutex,
    time::{Duration, Instant, SystemTime},
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::watch;

use crate::{
    domain::error::{Error, Result},
    mutex::lock,
    ports::{Claim, Store, Writer},
    private_file, rename,
};

/// Writers hold the lock for milliseconds. One that holds it this long is frozen.
const LOCK_PATIENCE: Duration = Duration::from_secs(20);

/// Two writes within one tick of a file system's clock get the same time.
const COARSEST_TICK: Duration = Duration::from_secs(2);

pub struct Files {
    folder: PathBuf,
    watchers: Mutex<Vec<RecommendedWatcher>>,
}

impl Files {
    /// The folder is made when something is first written.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            watchers: Mutex::default(),
        }
    }

    fn path(&self, name: &str, extension: &str) -> PathBuf {
        let mut path = self.folder.join(name);
        path.set_extension(extension);
        path
    }
}

impl Store for Files {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path(name, "json");
        unless_absent(fs::read(&path)).map_err(failed("read", &path))
    }

    fn stamp(&self, folder: &str) -> Option<SystemTime> {
        let modified = fs::metadata(self.folder.join(folder))
            .ok()?
            .modified()
            .ok()?;
        (modified.elapsed().ok()? > COARSEST_TICK).then_some(modified)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>> {
        let path = self.folder.join(folder);
        let files = unless_absent(fs::read_dir(&path)).map_err(failed("list", &path))?;
        let stem = |file: io::Result<fs::DirEntry>| {
            Some(file.ok()?.path().file_stem()?.to_str()?.to_owned())
        };
        let names: BTreeSet<_> = files.into_iter().flatten().filter_map(stem).collect();
        Ok(names.into_iter().collect())
    }

    fn lock(&self) -> Result<Box<dyn Writer + '_>> {
        let path = self.path("store", "lock");
        let lock = open_lock(&path).map_err(failed("create", &path))?;
        let start = Instant::now();
        while !taken(lock.try_lock()).map_err(failed("lock", &path))? {
            if start.elapsed() > LOCK_PATIENCE {
                return Err(Error::Store(format!(
                    "another process keeps {} locked",
                    path.display()
                )));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(Box::new(Locked {
            files: self,
            _lock: lock,
        }))
    }

    fn claim(&self, name: &str) -> Result<Box<dyn Claim>> {
        let path = self.path(name, "lock");
        Ok(Box::new(FileClaim {
            held: open_lock(&path).map_err(failed("create", &path))?,
            asking: None,
            path,
        }))
    }

    fn is_held(&self, name: &str) -> bool {
        File::open(self.path(name, "lock"))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    fn watch(&self) -> Result<watch::Receiver<()>> {
        let (sender, receiver) = watch::channel(());
        let on_event = move |_| sender.send_replace(());
        // By default each read would wake the watcher of every process.
        let changes = Config::default().with_event_kinds(EventKindMask::CORE);
        let cannot =
            |error| Error::Store(format!("cannot watch {}: {error}", self.folder.display()));
        let mut watcher = RecommendedWatcher::new(on_event, changes).map_err(cannot)?;
        watcher
            .watch(&self.folder, RecursiveMode::Recursive)
            .map_err(cannot)?;
        lock(&self.watchers).push(watcher);
        Ok(receiver)
    }

    fn locate(&self, name: &str) -> String {
        self.path(name, "json").display().to_string()
    }
}

struct Locked<'a> {
    files: &'a Files,
    _lock: File,
}

impl Writer for Locked<'_> {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        // The lock allows a fixed name, so killed processes leave no pile of drafts.
        let (draft, path) = (
            self.files.path(name, "draft"),
            self.files.path(name, "json"),
        );
        let written = create(&draft).and_then(|mut file| {
            file.set_len(0)?;
            file.write_all(bytes)?;
            file.sync_data()?;
            drop(file);
            rename::patiently(&draft, &path)
        });
        if written.is_err() {
            let _ = fs::remove_file(&draft);
        }
        written.map_err(failed("write", &path))
    }

    fn remove_folder(&self, folder: &str) -> Result<()> {
        let path = self.files.folder.join(folder);
        unless_absent(fs::remove_dir(&path))
            .map(drop)
            .map_err(failed("remove", &path))
    }

    fn remove(&self, name: &str) -> Result<()> {
        ["draft", "json", "wanted", "lock"]
            .into_iter()
            .try_for_each(|extension| {
                let path = self.files.path(name, extension);
                unless_absent(fs::remove_file(&path))
                    .map(drop)
                    .map_err(failed("remove", &path))
            })
    }
}

/// The holder locks one file. Those who wait share a lock on a second, which the holder can
/// test. Closing a file lifts its lock, as the system does when a process dies.
struct FileClaim {
    held: File,
    asking: Option<File>,
    path: PathBuf,
}

impl FileClaim {
    fn take(&mut self) -> io::Result<bool> {
        // Whoever asked earlier goes first, or a busy process would take it straight back.
        let defer = self.asking.is_none() && self.is_wanted();
        if !defer && taken(self.held.try_lock())? {
            self.asking = None;
            return Ok(true);
        }
        if self.asking.is_none() {
            // A full disk has no room for the file, and waiting works without it.
            let wanted = open_lock(&self.path.with_extension("wanted")).ok();
            self.asking = wanted.filter(|wanted| wanted.try_lock_shared().is_ok());
        }
        Ok(false)
    }
}

impl Claim for FileClaim {
    fn try_take(&mut self) -> Result<bool> {
        self.take().map_err(failed("lock", &self.path))
    }

    fn is_wanted(&self) -> bool {
        let wanted = File::open(self.path.with_extension("wanted"));
        wanted.is_ok_and(|wanted| matches!(wanted.try_lock(), Err(TryLockError::WouldBlock)))
    }
}

/// A file that is there can be locked even in a store that is read-only.
fn open_lock(path: &Path) -> io::Result<File> {
    create(path).or_else(|error| File::open(path).map_err(|_| error))
}

fn create(path: &Path) -> io::Result<File> {
    private_file::open(path, File::options().read(true).write(true))
}

fn taken(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn failed(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::Store(format!("cannot {verb} {}: {error}", path.display()))
}

//! The one thing that ppclock writes into the file.

use std::{fmt::Display, fs, io::Write, path::Path};

use super::load::{load, read};
use crate::domain::{
    error::{Error, Result},
    profile::ScreenTest,
};

/// Adds a screen test's answers, and leaves the rest of the file as its owner wrote it.
pub fn save_screen_test(path: &Path, key: &str, answers: &ScreenTest) -> Result<()> {
    let refuse = |problem: &dyn Display| Error::invalid(path.display().to_string(), problem);
    let text = if path.exists() {
        load(path).and_then(|_| read(path))?
    } else {
        String::new()
    };
    let mut document: toml_edit::DocumentMut = text.parse().map_err(|error| refuse(&error))?;
    let answers = toml::to_string(answers).map_err(|error| refuse(&error))?;
    let answers: toml_edit::DocumentMut = answers.parse().map_err(|error| refuse(&error))?;
    let mut item = document.as_item_mut();
    for name in ["profile", "screen_test"] {
        let mut table = toml_edit::Table::new();
        table.set_implicit(true);
        item = item[name].or_insert(table.into());
    }
    let table =
        toml_edit::Table::from_iter(answers.iter().map(|(key, value)| (key, value.clone())));
    item[key] = if item.is_inline_table() {
        toml_edit::value(table.into_inline_table())
    } else {
        table.into()
    };
    replace(path, &document.to_string()).map_err(|error| refuse(&error))
}

fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    // Through a link, the file that it points to is the one to replace.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_data()?;
    let (_, draft) = draft.keep()?;
    crate::rename::patiently(&draft, &path).inspect_err(|_| drop(fs::remove_file(&draft)))
}

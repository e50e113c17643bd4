//! The named icons. `assets/fonts/make.py` reads the same list.

use crate::domain::{
    error::quote,
    render::text::{Prose, clean},
};

/// Each line has our name and the icon font's. Line N is the character `FIRST_ICON` + N.
const ICONS: &str = include_str!("icons.txt");
const FIRST_ICON: u32 = 0xF0000;

pub fn names() -> String {
    let names = ICONS.lines().filter_map(|line| line.split(' ').next());
    names.collect::<Vec<_>>().join(", ")
}

/// Says what is wrong with a name that is no icon's and no single emoji.
pub fn check(name: &str) -> Result<(), String> {
    if by_name(name).is_some() || Prose::new(name).len() == 1 {
        return Ok(());
    }
    let (names, name) = (names(), quote(name));
    Err(format!("takes one emoji or one of {names}, not {name}"))
}

/// The character to draw for an icon's name or an emoji.
pub fn character(name: &str) -> String {
    by_name(name).map_or_else(|| clean(name), Into::into)
}

fn by_name(name: &str) -> Option<char> {
    let name = name.trim().to_lowercase().replace(['-', ' '], "_");
    let by = |n| {
        ICONS
            .lines()
            .position(|line| line.split(' ').nth(n) == Some(&name))
    };
    char::from_u32(FIRST_ICON + by(0).or_else(|| by(1))? as u32)
}

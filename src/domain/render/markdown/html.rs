//! The few HTML tags that mean something in a note. Any other is shown as it is written.

use svgtypes::Color;

pub enum Tag {
    LineBreak,
    /// With its name, and whether it makes text red.
    Open(&'static str, bool),
    Close(&'static str),
}

pub fn read(html: &str) -> Option<Tag> {
    let inner = html
        .strip_prefix('<')?
        .strip_suffix('>')?
        .to_ascii_lowercase();
    let (closes, inner) = match inner.strip_prefix('/') {
        Some(rest) => (true, rest),
        None => (false, inner.as_str()),
    };
    let (name, attributes) = inner
        .split_once([' ', '\t', '\n', '/'])
        .unwrap_or((inner, ""));
    let known = ["br", "red", "mark", "span", "font"];
    Some(match known.into_iter().find(|known| *known == name)? {
        "br" => Tag::LineBreak,
        name if closes => Tag::Close(name),
        name @ ("red" | "mark") => Tag::Open(name, true),
        name => Tag::Open(name, is_red(colour(attributes)?)),
    })
}

/// The value of `color="…"` or of `style="color: …"`.
fn colour(attributes: &str) -> Option<Color> {
    attributes.match_indices("color").find_map(|(at, name)| {
        let value = attributes[at + name.len()..]
            .trim_start()
            .strip_prefix([':', '='])?;
        let value = value.trim_start_matches([' ', '"', '\'']);
        let value = value.split([';', '"', '\'', '!']).next()?;
        let first_word = value.split(' ').next()?;
        value.parse().or_else(|_| first_word.parse()).ok()
    })
}

fn is_red(
    Color {
        red, green, blue, ..
    }: Color,
) -> bool {
    red >= 128 && green.max(blue) <= red / 2 + 8
}

//! Text as it comes from a caller: its limit, and the differences that no reader would see.

use unicode_bidi::{BidiClass, bidi_class};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::domain::{
    error::{Error, Result},
    limits::PAYLOAD_TEXT_BYTES,
    render::typesetter::Script,
};

/// Also without blanks at its ends, or at the ends of its lines.
pub fn clean(text: &str) -> String {
    let text = normalize(text, has_right_to_left(text));
    if text.trim().len() == text.len() && !text.contains('\n') {
        return text;
    }
    let lines: Vec<_> = text.trim().lines().map(str::trim_end).collect();
    lines.join("\n")
}

pub fn has_right_to_left(text: &str) -> bool {
    text.chars().any(|c| {
        matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fefc}')
            && matches!(bidi_class(c), BidiClass::R | BidiClass::AL)
    })
}

/// An invisible character that only steers the order of its neighbours.
pub fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn normalize(text: &str, keep_direction_marks: bool) -> String {
    let mut plain = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            ' '..='~' | '\u{3000}'..='\u{d7ff}' => plain.push(c),
            '\r' if text[at + 1..].starts_with('\n') => {}
            '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => plain.push('\n'),
            '\t' | '\u{2000}'..='\u{200a}' | '\u{205f}' => plain.push(' '),
            '\u{202f}' => plain.push('\u{a0}'),
            '‘' | '’' => plain.push('\''),
            '“' | '”' => plain.push('"'),
            // Persian and Hindi spell with the non-joiner.
            '\u{200c}' if ends_in_shaped_script(&plain) => plain.push(c),
            '\u{ad}' | '\u{200b}' | '\u{200c}' | '\u{2060}'..='\u{2065}' | '\u{feff}' => {}
            '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => {}
            // Text copied from a PDF has its letters in the forms that they were printed in.
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => plain.extend(c.nfkc()),
            c if is_direction_mark(c) && !keep_direction_marks => {}
            c => plain.push(c),
        }
    }
    // ASCII and hanzi never compose, and looking each one up takes long.
    let is_settled = |c| matches!(c, '\0'..='\u{7f}' | '\u{4e00}'..='\u{9fff}');
    match plain.chars().all(is_settled) || is_nfc(&plain) {
        true => plain,
        false => plain.nfc().collect(),
    }
}

fn ends_in_shaped_script(text: &str) -> bool {
    let last = text.floor_char_boundary(text.len().saturating_sub(1));
    Script::of(&text[last..]).is_some()
}

/// Refuses more text than one payload may hold. `path` names it.
pub fn check_length(bytes: usize, path: &str) -> Result<()> {
    if bytes > PAYLOAD_TEXT_BYTES {
        let limit = PAYLOAD_TEXT_BYTES / 1024;
        return Err(Error::invalid(
            path,
            format!("holds {bytes} bytes of text; the limit is {limit} KiB"),
        ));
    }
    Ok(())
}

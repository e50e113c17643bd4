//! Markdown's source: keeping values out of its syntax, and readying it for the parser.
//!
//! A backslash or an entity would be shown as such within code, so a character is kept from
//! the parser as a private-use one, which is turned back when its text is drawn.

/// A character of the basic plane is hidden by adding this to it.
const HIDDEN: u32 = 0x10_0000;
/// The parser takes it for a letter, and it is drawn as nothing.
const NOTHING: char = '\u{100000}';

fn hide(c: char) -> char {
    char::from_u32(HIDDEN + u32::from(c)).unwrap_or(NOTHING)
}

/// Makes a value stay literal text wherever in Markdown it is put.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let (mut chars, mut before) = (text.chars().peekable(), ' ');
    while let Some(c) = chars.next() {
        // Between letters or digits these can be no syntax.
        let inner = before.is_alphanumeric() && chars.peek().is_some_and(|c| c.is_alphanumeric());
        let harmless = inner && matches!(c, ' ' | '.' | ',' | '-' | '\'');
        let syntax = c.is_ascii_punctuation() || c.is_whitespace();
        escaped.push(if syntax && !harmless { hide(c) } else { c });
        before = c;
    }
    // With nothing between them, two `**` would be a rule.
    if escaped.is_empty() {
        escaped.push(NOTHING);
    }
    escaped
}

/// The characters of a text as they were before any was hidden.
pub fn reveal(text: &str) -> impl Iterator<Item = char> {
    let revealed = |c: char| u32::from(c).checked_sub(HIDDEN).and_then(char::from_u32);
    let chars = text.chars().filter(|&c| c != NOTHING);
    chars.map(move |c| revealed(c).unwrap_or(c))
}

/// Steers the parser where CommonMark would surprise the writer of a note.
pub fn prepare(text: &str) -> String {
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let mut ready = String::with_capacity(text.len());
    let (mut rest, mut before) = (text.as_str(), '\n');
    while let Some(c) = rest.chars().next() {
        let after = match c {
            '*' | '~' if before != '\\' => rest.trim_start_matches(c),
            _ => &rest[c.len_utf8()..],
        };
        let (run, next) = (
            &rest[..rest.len() - after.len()],
            after.chars().next().unwrap_or('\n'),
        );
        match c {
            _ if before == '\\' => ready += run,
            // One tilde means "about" or "to".
            '~' if run.len() == 1 => ready.push(hide(c)),
            // As a quote, `>5 errors` would read 5 errors.
            '>' if before.is_whitespace() && next.is_ascii_digit() => ready.push(hide(c)),
            // As emphasis, `2*3*4` would read 234.
            '*' if before.is_ascii_digit() && next.is_ascii_digit() => {
                ready.extend(run.chars().map(hide));
            }
            // `**注意：**这里` is meant as bold, though no blank follows the colon.
            '*' | '~' if is_within_unspaced_text(before, next) => {
                ready.push(NOTHING);
                ready += run;
                ready.push(NOTHING);
            }
            // A tag at the start of a line would turn off Markdown until the next blank line.
            '<' if before.is_whitespace() || before == '>' => ready.extend([NOTHING, c]),
            _ => ready += run,
        }
        (rest, before) = (after, c);
    }
    ready
}

fn is_within_unspaced_text(before: char, after: char) -> bool {
    let is_unspaced = |c| matches!(c, '\u{e00}'..='\u{e7f}' | '\u{2e80}'..='\u{ffef}');
    !before.is_whitespace() && !after.is_whitespace() && (is_unspaced(before) || is_unspaced(after))
}

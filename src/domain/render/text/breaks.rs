//! Where a line may end.

use std::ops::Range;

use icu_segmenter::LineSegmenter;

use super::numbers;

/// How willingly a line ends after a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    /// Within a number or a syllable.
    Never,
    /// Within a word: only if no size keeps it whole.
    Split,
    /// Within a URL or a key: only if it is wider than the line, but then at any size.
    Loose,
    Allowed,
}

/// A word of more clusters than this is no reason to shrink the text around it.
const LONGEST_WORD: usize = 32;
/// The same for a token that is not all letters.
const LONGEST_TOKEN: usize = 20;

/// The break after each cluster, given by its bytes.
pub fn find(text: &str, clusters: &[Range<usize>]) -> Vec<Break> {
    // One character needs no search.
    if clusters.len() <= 1 {
        return vec![Break::Allowed; clusters.len()];
    }
    // UAX #14 leaves Thai, which has no blanks between its words, to a model.
    let mut segmenter = LineSegmenter::new_for_non_complex_scripts(Default::default());
    if text.contains(|c| matches!(c, '\u{e00}'..='\u{e7f}')) {
        segmenter.load_lstm();
    }
    let mut allowed = segmenter.segment_str(text).peekable();
    let nexts = clusters[1..]
        .iter()
        .map(|next| next.start)
        .chain([text.len()]);
    let after = |(cluster, next): (&Range<usize>, usize)| {
        while allowed.next_if(|&at| at < cluster.end).is_some() {}
        match allowed.peek() {
            Some(&at) if at <= next && !stays_whole(text, cluster, next) => Break::Allowed,
            // These Thai vowels are written before the consonant that they belong to.
            _ if matches!(text[cluster.start..].chars().next(), Some('เ'..='ไ'))
                && next < text.len() =>
            {
                Break::Never
            }
            _ => Break::Split,
        }
    };
    let mut breaks: Vec<_> = clusters.iter().zip(nexts).map(after).collect();
    loosen(text, clusters, &mut breaks);
    let mut at = 0;
    for number in numbers::find(text) {
        while clusters
            .get(at)
            .is_some_and(|cluster| cluster.end < number.end)
        {
            if clusters[at].start >= number.start {
                breaks[at] = Break::Never;
            }
            at += 1;
        }
    }
    breaks
}

/// Wi-Fi and e-mail stay whole, and so does a Korean word.
fn stays_whole(text: &str, cluster: &Range<usize>, next: usize) -> bool {
    let is_hangul = |c| matches!(c, '가'..='힣');
    let (this, next) = (&text[cluster.clone()], &text[next..]);
    if this == "-" {
        let stem = text[..cluster.start].chars().rev().take(3);
        return (1..3).contains(&stem.take_while(char::is_ascii_alphabetic).count());
    }
    (this.starts_with(is_hangul) && next.starts_with(char::is_alphanumeric))
        || (next.starts_with(is_hangul) && this.starts_with(char::is_alphanumeric))
}

/// Lets URLs break at their punctuation, and very long tokens anywhere.
fn loosen(text: &str, clusters: &[Range<usize>], breaks: &mut [Break]) {
    let (mut start, mut in_url) = (0, false);
    for (at, cluster) in clusters.iter().enumerate() {
        match text.as_bytes()[cluster.start..] {
            [b':', b'/', b'/', ..] | [b'w', b'w', b'w', b'.', ..] => in_url = true,
            [b' ' | b'\n', ..] => in_url = false,
            [b'.' | b'=' | b'&' | b'_' | b'#', ..] if in_url => {
                breaks[at] = breaks[at].max(Break::Loose);
            }
            _ => {}
        }
        if breaks[at] != Break::Allowed {
            continue;
        }
        let is_word = || {
            let of_word = |c: char| c.is_alphabetic() || "-'".contains(c);
            let mut inner = clusters[start + 1..at - 1].iter();
            inner.all(|cluster| text[cluster.start..].starts_with(of_word))
        };
        if at - start > LONGEST_WORD || (at - start > LONGEST_TOKEN && !is_word()) {
            breaks[start..at].fill(Break::Loose);
        }
        start = at + 1;
    }
}

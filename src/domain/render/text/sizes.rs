//! The sizes of text, and the heights of its lines.

/// The sizes that text steps through as it shrinks or grows.
const SIZES: [u32; 15] = [12, 14, 16, 20, 24, 28, 32, 40, 48, 56, 64, 80, 96, 128, 160];
pub const SMALLEST: u32 = SIZES[0];

/// `largest`, then each step below it down to `smallest`.
pub fn sizes(largest: u32, smallest: u32) -> impl Iterator<Item = u32> + Clone {
    let between = move |&size: &u32| smallest < size && size < largest;
    let steps = SIZES.into_iter().rev().filter(between);
    let last = (smallest < largest).then_some(smallest);
    [largest].into_iter().chain(steps).chain(last)
}

/// The height of one line by itself.
pub fn line_height(size: u32) -> u32 {
    (size * 6 + 2) / 5
}

/// From one baseline to the next. Large text is set tighter.
pub fn line_pitch(size: u32) -> u32 {
    line_height(size) + (size / 5).min(4)
}

/// From the top of a line to its baseline.
pub fn ascent(size: u32) -> u32 {
    line_height(size) - (size + 2) / 4
}

/// The steps below `size` that are within `tenths` of it, and no smaller than `smallest`.
pub fn sizes_near(size: u32, smallest: u32, tenths: u32) -> impl Iterator<Item = u32> {
    sizes(size, smallest)
        .skip(1)
        .take_while(move |near| near * 10 >= size * tenths)
}

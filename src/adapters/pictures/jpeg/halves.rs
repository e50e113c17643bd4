//! Cutting a JPEG into its upper and lower half, for a core each.
//!
//! A scan can be entered only at a restart marker. Many phones and cameras write those.

use libjpeg_turbo_rs::FrameHeader;

const BASELINE_FRAME: u8 = 0xc0;
const RESTART_INTERVAL: u8 = 0xdd;
const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

/// Two whole files, if this is a baseline JPEG of one scan with a marker near its middle.
pub fn halves(bytes: &[u8], frame: &FrameHeader) -> Option<[Vec<u8>; 2]> {
    let head = Head::read(bytes).filter(|head| head.components == frame.components.len())?;
    // A unit has blocks of every component, but is a single block if there is only one.
    let (mut unit_width, mut unit_height) = (8, 8);
    for component in frame.components.iter().filter(|_| head.components > 1) {
        unit_width = unit_width.max(8 * usize::from(component.horizontal_sampling));
        unit_height = unit_height.max(8 * usize::from(component.vertical_sampling));
    }
    let across = usize::from(frame.width).div_ceil(unit_width);
    let down = usize::from(frame.height) / unit_height;
    // Markers count from 0 to 7, and the lower half has to start with 0.
    let mut rows = (down / 4 + 1..=down / 2).rev();
    let rows = rows.find(|rows| (rows * across).is_multiple_of(8 * head.interval))?;

    let (start, scan) = bytes.split_at(head.length);
    let is_restart = |&at: &usize| matches!(scan.get(at + 1), Some(0xd0..=0xd7));
    let mut markers = memchr::memchr_iter(0xff, scan).filter(is_restart);
    let cut = markers.nth((rows * across / head.interval).checked_sub(1)?)?;

    let upper = (rows * unit_height) as u16;
    let file = |height: u16, scan: &[u8]| {
        let mut file = [start, scan, &END_OF_IMAGE].concat();
        file[head.height_at..][..2].copy_from_slice(&height.to_be_bytes());
        file
    };
    Some([
        file(upper, &scan[..cut]),
        file(frame.height - upper, &scan[cut + 2..]),
    ])
}

/// The segments before the first scan's data.
struct Head {
    length: usize,
    height_at: usize,
    /// Units from one restart marker to the next.
    interval: usize,
    /// Of the scan.
    components: usize,
}

impl Head {
    fn read(bytes: &[u8]) -> Option<Self> {
        let (mut at, mut height_at, mut interval) = (2, None, None);
        loop {
            let &[0xff, marker, high, low, first, second] = bytes.get(at..)?.first_chunk()? else {
                return None;
            };
            let end = at + 2 + usize::from(u16::from_be_bytes([high, low]));
            match marker {
                BASELINE_FRAME => height_at = Some(at + 5),
                RESTART_INTERVAL => interval = Some(u16::from_be_bytes([first, second])),
                START_OF_SCAN => {
                    return Some(Self {
                        length: Some(end).filter(|&end| end <= bytes.len())?,
                        height_at: height_at.filter(|&at| at + 2 <= end)?,
                        interval: interval.filter(|&units| units > 0)?.into(),
                        components: first.into(),
                    });
                }
                _ => {}
            }
            at = end;
        }
    }
}

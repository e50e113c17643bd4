//! Making elements in code: a function for each kind, and methods that style them.
//!
//! `column(4, [text("08:12", 32).bold(true), text("late", 16).color(Ink::Red)])`
//!
//! A method that does not apply to an element, such as `bold` to an icon, leaves it as it is.

use qrcodegen::{QrCode, QrCodeEcc};

use super::{
    elements::Chart,
    icons,
    node::{Group, Node, Remark, Shape, Text},
};
use crate::domain::render::{
    finding::Kind,
    palette::Ink,
    style::{Align, Mark, Valign},
    text::SMALLEST,
};

/// At exactly this size, on as many lines as it needs.
pub fn text(text: &str, size: u32) -> Node {
    Shape::Text(Text::plain(text, size.max(SMALLEST), false)).into()
}

pub fn row(gap: u32, children: impl IntoIterator<Item = Node>) -> Node {
    column(gap, children).with_group(|group| group.across = true)
}

pub fn column(gap: u32, children: impl IntoIterator<Item = Node>) -> Node {
    let children = children.into_iter().filter(|child| !child.is_absent());
    let group = Group {
        gap,
        children: children.collect(),
        ..Group::default()
    };
    Shape::Group(group).into()
}

pub fn spacer() -> Node {
    Shape::Space.into()
}

pub fn rule(thickness: u32) -> Node {
    let dotted = false;
    Shape::Rule { thickness, dotted }.into()
}

/// A named icon, or an emoji.
pub fn icon(name: &str, size: u32) -> Node {
    Shape::Icon(icons::character(name), size).into()
}

/// A bullet or a check box, for text of this size.
pub fn mark(mark: Mark, size: u32) -> Node {
    Shape::Mark(mark, size).into()
}

/// A progress bar, filled to a share from 0 to 1.
pub fn bar(share: f64, thickness: u32) -> Node {
    let (share, from_right) = (share.clamp(0.0, 1.0), false);
    Shape::Bar {
        share,
        thickness,
        from_right,
    }
    .into()
}

/// A line with no numbers or axis, and its last value marked. `None` is a gap.
pub fn sparkline(values: &[Option<f64>]) -> Node {
    let chart = Chart {
        values: values.to_vec(),
        highlight: values.iter().rposition(Option::is_some),
        bare: true,
        ..Chart::default()
    };
    let (bars, size) = (false, SMALLEST);
    Shape::Chart { chart, bars, size }.into()
}

/// The error says what is wrong with the text.
pub fn qr(text: &str) -> Result<Node, String> {
    // A screen has no smudges, so large modules help more than redundancy.
    let code = QrCode::encode_text(text, QrCodeEcc::Low)
        .map_err(|_| format!("has {} bytes; a QR code holds 2953", text.len()))?;
    let secret = text.to_ascii_uppercase().contains("WIFI:");
    Ok(Shape::Qr { code, secret }.into())
}

/// For any element.
impl Node {
    /// What the report calls it and its unnamed children: `.items[3]`, say.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Itself, or else nothing: rows and columns leave it out.
    pub fn only_if(self, wanted: bool) -> Self {
        if wanted { self } else { Self::default() }
    }

    /// Adds a finding to the report. `loss` counts against this draft.
    pub fn remark(mut self, kind: Kind, loss: u32, message: impl Into<String>) -> Self {
        let message = message.into();
        self.remarks.push(Remark {
            kind,
            loss,
            message,
        });
        self
    }

    pub fn width(mut self, pixels: u32) -> Self {
        self.block.width = Some(pixels);
        self
    }

    pub fn height(mut self, pixels: u32) -> Self {
        self.block.height = Some(pixels);
        self
    }

    /// Takes an equal share of its parent's room.
    pub fn fill(mut self) -> Self {
        self.block.weight = Some(1.0);
        self
    }

    /// Takes what its content needs, and a share of what is left over.
    pub fn grow(mut self) -> Self {
        self.block.grow = true;
        self
    }

    /// When a column is short of height, it is squeezed before its neighbours.
    pub fn shrinks_first(mut self) -> Self {
        self.block.shrinks_first = true;
        self
    }

    /// Takes only the room that its content needs.
    pub fn fit_content(mut self) -> Self {
        self.block.weight = Some(0.0);
        self
    }

    pub fn padding(mut self, across: u32, down: u32) -> Self {
        self.block.padding = (across, down);
        self
    }

    pub fn border(mut self, pixels: u32) -> Self {
        self.block.border = pixels;
        self
    }

    pub fn radius(mut self, pixels: u32) -> Self {
        self.block.radius = pixels;
        self
    }

    pub fn background(mut self, ink: impl Into<Option<Ink>>) -> Self {
        self.block.background = ink.into();
        self
    }

    pub fn color(mut self, ink: impl Into<Option<Ink>>) -> Self {
        self.block.color = ink.into();
        self
    }

    pub fn red_if(self, red: bool) -> Self {
        self.color(red.then_some(Ink::Red))
    }

    /// Also for the children that have no alignment of their own.
    pub fn align(mut self, align: Align) -> Self {
        fn hand_down(node: &mut Node, align: Align) {
            node.block.align = Some(align);
            if let Shape::Group(group) = &mut node.shape {
                let children = group.children.iter_mut();
                for child in children.filter(|child| child.block.align.is_none()) {
                    hand_down(child, align);
                }
            }
        }
        hand_down(&mut self, align);
        self
    }

    pub fn valign(mut self, valign: Valign) -> Self {
        self.block.valign = Some(valign);
        self
    }

    pub fn centered(self) -> Self {
        self.align(Align::Center).valign(Valign::Middle)
    }
}

/// For text.
impl Node {
    fn with_text(mut self, change: impl FnOnce(&mut Text)) -> Self {
        if let Shape::Text(text) = &mut self.shape {
            change(text);
        }
        self
    }

    pub fn bold(self, bold: bool) -> Self {
        self.with_text(|text| text.bold = bold)
    }

    pub fn strike(self, strike: bool) -> Self {
        self.with_text(|text| text.strike = strike)
    }

    /// The most lines that it may take.
    pub fn lines(self, lines: u32) -> Self {
        self.with_text(|text| text.lines = lines)
    }

    /// It shrinks down to this size before it is cut.
    pub fn min_size(self, size: u32) -> Self {
        self.with_text(|text| text.min_size = size.clamp(SMALLEST, text.size))
    }

    /// It grows up to this size where there is room.
    pub fn max_size(self, size: u32) -> Self {
        self.with_text(|text| text.max_size = size.max(text.size))
    }

    /// Whether a word that is wider than a line goes on in the next, or ends in an ellipsis.
    pub fn split(self, split: bool) -> Self {
        self.with_text(|text| text.split = split)
    }
}

/// For rows and columns.
impl Node {
    fn with_group(mut self, change: impl FnOnce(&mut Group)) -> Self {
        if let Shape::Group(group) = &mut self.shape {
            change(group);
        }
        self
    }

    /// Mirrored if most of its children's text runs from right to left.
    pub fn in_reading_direction(self) -> Self {
        let rtl = matches!(&self.shape, Shape::Group(Group { children, .. })
    if 2 * children.iter().filter(|child| child.has_rtl()).count() >= children.len().max(1));
        self.mirrored(rtl)
    }

    /// Runs from right to left, with all that is in it.
    pub fn mirrored(mut self, mirrored: bool) -> Self {
        fn mirror(node: &mut Node) {
            match &mut node.shape {
                Shape::Group(group) if !group.keeps_order => {
                    group.from_right = true;
                    group.children.iter_mut().for_each(mirror);
                }
                Shape::Bar { from_right, .. } => *from_right = true,
                _ => node.block.align = node.block.align.or(Some(Align::Right)),
            }
        }
        if mirrored {
            mirror(&mut self);
        }
        self
    }

    /// Runs from left to right even within something that is mirrored.
    pub fn keep_order(self) -> Self {
        self.with_group(|group| group.keeps_order = true)
    }

    /// Dotted lines between the children.
    pub fn divider(self, divider: bool) -> Self {
        self.with_group(|group| group.divider = divider)
    }

    /// Shares a column's spare height among its children.
    pub fn spread(self, spread: bool) -> Self {
        self.with_group(|group| group.spread = spread)
    }

    /// Leaves out and counts the children of a column that do not fit, in place of squeezing all.
    pub fn whole(self, whole: bool) -> Self {
        self.with_group(|group| group.whole = whole && !group.across)
    }

    /// As `whole`, but first runs on into at most this many columns, and shortens the tallest
    /// children.
    pub fn flow(self, columns: u32) -> Self {
        self.whole(true).with_group(|group| group.columns = columns)
    }
}

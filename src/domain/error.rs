//! Every way that a call can fail, and the public code of each.

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub const SLEEP: &str = "A device that sleeps can take 30 to 60 s to show up. Bring it closer, \
    close any phone app or web page that holds it, and try again.";

const UNNAMED: &str = "The clock sleeps, and can take 30 to 60 s to show up. Bring it closer, and \
    close any phone app or web page that holds it. A device of another family has to be named, \
    as `device` or with --mac: scan_devices lists those in range.";

pub const SELDOM: &str = "Linux dials for only 4 s, which misses a clock that advertises less \
    often. Add `Autoconnecttimeout=16000` under `[LE]` in /etc/bluetooth/main.conf, then run \
    `sudo systemctl restart bluetooth`.";

/// The six codes of the public contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    InvalidParam,
    DeviceNotFound,
    ConnectTimeout,
    DeviceDisconnected,
    BleError,
    Internal,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// `name` is the argument, or the path of a field such as `payload.items[3].time`.
    #[error("{name}: {problem}")]
    Invalid { name: String, problem: String },
    #[error("no clock was seen in {seconds} s")]
    NoClockSeen { seconds: f64 },
    #[error("{device} is not a device that ppclock can drive: {why}")]
    ForeignDevice { device: String, why: String },
    /// `attempt` is what came of dialling, if the device was heard at all.
    #[error("{device} did not connect in {seconds} s ({})", attempt.as_deref().unwrap_or("it was not heard"))]
    ConnectTimeout {
        device: String,
        seconds: f64,
        attempt: Option<String>,
    },
    #[error("the link to the device dropped")]
    LinkDropped,
    #[error("the link dropped during a write that is not safe to repeat")]
    NotRepeated,
    #[error("the clock took the toggle, but the link dropped before its redraw")]
    NotRedrawn,
    #[error("Bluetooth is not available: {0}")]
    NoAdapter(String),
    #[error("the Bluetooth adapter is off")]
    AdapterOff,
    #[error("this program may not use Bluetooth")]
    NoPermission,
    #[error("Bluetooth failed: {0}")]
    Bluetooth(String),
    #[error("a write of {bytes} bytes does not fit this link's MTU of {mtu}")]
    PastMtu { bytes: usize, mtu: u16 },
    #[error("the clock stored nothing for {seconds} s")]
    StaysBusy { seconds: u64 },
    #[error("the device did not confirm every part of the picture, twice")]
    Unconfirmed,
    #[error("the device is locked with a key, which ppclock cannot use")]
    Locked,
    /// `lines` are the keys of a `[clocks.NAME]` table that say what to take it for.
    #[error(
        "the device's model, {model}, is not known. If you know its panel, state it in the configuration:\n{lines}"
    )]
    UnknownModel { model: String, lines: String },
    /// It refused, answered wrongly or not at all, or cannot be driven. The text follows "the device".
    #[error("the device {0}")]
    Device(String),
    #[error("another process kept the device for {seconds} s")]
    KeptByAnother { seconds: f64 },
    #[error("the queue is full: {0}")]
    QueueFull(String),
    /// Never reaches a caller: the presenter decides again.
    #[error("the cards changed during the sending")]
    Outdated,
    /// The device is of another family, or has another panel, than the call was planned for. The
    /// call is planned again.
    #[error("the device's panel keeps changing")]
    Relearnt,
    #[error("the run was stopped")]
    Stopped,
    #[error("the run was cut short by a restart of the server")]
    Restarted,
    #[error("the store cannot be used: {0}")]
    Store(String),
    #[error("internal error: {0}")]
    Internal(String),
}

impl Error {
    pub fn invalid(name: impl Into<String>, problem: impl ToString) -> Self {
        Self::Invalid {
            name: name.into(),
            problem: problem.to_string(),
        }
    }

    pub fn code(&self) -> Code {
        self.classify().0
    }

    fn classify(&self) -> (Code, Option<&'static str>) {
        use Code::*;
        let (code, hint) = match self {
            Self::Invalid { .. } | Self::UnknownModel { .. } => return (InvalidParam, None),
            Self::Stopped => return (BleError, None),
            Self::NoClockSeen { .. } => (DeviceNotFound, UNNAMED),
            Self::ForeignDevice { .. } => (
                DeviceNotFound,
                "Nothing was written to it. scan_devices lists the devices in range.",
            ),
            Self::ConnectTimeout {
                attempt: Some(_), ..
            } if cfg!(target_os = "linux") => (ConnectTimeout, SELDOM),
            Self::ConnectTimeout { .. } => (ConnectTimeout, SLEEP),
            Self::LinkDropped => (
                DeviceDisconnected,
                "Bring the device closer or check its battery, and call again.",
            ),
            Self::NotRepeated => (
                DeviceDisconnected,
                "The device may have taken it. Look at the screen before calling again.",
            ),
            Self::NotRedrawn => (
                DeviceDisconnected,
                "Do not toggle again. The change shows with the next redraw, such as set_time's.",
            ),
            Self::NoAdapter(_) | Self::AdapterOff | Self::NoPermission | Self::Bluetooth(_) => (
                BleError,
                "`ppclock doctor`, run on the machine with the radio, names the fix.",
            ),
            Self::PastMtu { .. } => (
                BleError,
                "Send a shorter label, or use an adapter that allows a larger MTU.",
            ),
            Self::StaysBusy { .. } => (
                BleError,
                "Is the panel set rightly? The clock refuses bytes past the end of its screen.",
            ),
            Self::Unconfirmed => (
                BleError,
                "The picture was not shown. Bring the device closer and call again.",
            ),
            Self::Locked => (
                BleError,
                "Turn its encryption off with the tool that set it up. Trying again will not help.",
            ),
            Self::Device(_) | Self::Relearnt => {
                (BleError, "docs/devices.md says what each family needs.")
            }
            Self::KeptByAnother { .. } => (
                BleError,
                "Another ppclock process is using it. Try again when that one is done.",
            ),
            Self::QueueFull(_) => (BleError, "Nothing was done. Try again later."),
            Self::Restarted => (BleError, "Check the screen, and call again if needed."),
            Self::Store(_) => (
                Internal,
                "Nothing in it was overwritten. Free disk space, fix the permissions, or move \
                 the named file away to start afresh.",
            ),
            Self::Internal(_) | Self::Outdated => {
                (Internal, "This is a fault in ppclock. Please report it.")
            }
        };
        (code, Some(hint))
    }
}

/// An error as callers receive it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub code: Code,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let (code, hint) = error.classify();
        Self {
            code,
            message: error.to_string(),
            hint: hint.map(Into::into),
        }
    }
}

/// A caller's text for a message: quoted, escaped, and cut if it is long.
pub fn quote(text: &str) -> String {
    let (shown, ellipsis) = match text.char_indices().nth(60) {
        Some((end, _)) => (&text[..end], "…"),
        None => (text, ""),
    };
    // Unlike `{:?}`, this leaves a combining mark on its letter. It would escape apostrophes.
    let escape = |part: &str| part.escape_debug().to_string();
    let parts: Vec<_> = shown.split('\'').map(escape).collect();
    format!("\"{}\"{ellipsis}", parts.join("'"))
}

#[cfg(test)]
mod tests {
    use super::quote;

    #[test]
    fn a_quote_keeps_marks_on_their_letters_and_escapes_what_is_unseen() {
        for text in ["วันนี้", "हिन्दी में", "שָׁלוֹם", "it's"]
        {
            assert_eq!(quote(text), format!("\"{text}\""));
        }
        assert_eq!(
            quote("\u{301}a\n\u{1b}\u{85}\u{202e}\u{2066}\u{200f}\u{61c}\"\\"),
            r#""\u{301}a\n\u{1b}\u{85}\u{202e}\u{2066}\u{200f}\u{61c}\"\\""#
        );
    }
}

//! Values as text.

use std::cell::Cell;

use minijinja::{Error, ErrorKind, Value, value::ValueKind};

use crate::domain::limits::PAYLOAD_TEXT_BYTES;

/// Stands for null.
const NO_VALUE: &str = "–";

pub fn is_list(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable)
}

pub fn invalid(detail: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, detail.into())
}

/// Counts `bytes` against the `room` that is left.
pub fn take(room: &Cell<usize>, bytes: usize) -> Result<(), Error> {
    let too_much = || {
        invalid(format!(
            "it gives more text than the limit of {} KiB",
            PAYLOAD_TEXT_BYTES / 1024
        ))
    };
    room.set(room.get().checked_sub(bytes).ok_or_else(too_much)?);
    Ok(())
}

/// A value as a reader would write it.
pub fn spell(value: &Value, room: &Cell<usize>, depth: usize) -> Result<String, Error> {
    let text = match value.kind() {
        ValueKind::None => NO_VALUE.into(),
        ValueKind::Bool => value.is_true().to_string(),
        ValueKind::Number if !value.is_integer() => number(f64::try_from(value.clone())?)?,
        _ if is_list(value) && depth < 2 => {
            let items = value.try_iter()?.checked().map(|item| {
                take(room, 2)?;
                spell(&item?, room, depth + 1)
            });
            return Ok(items.collect::<Result<Vec<_>, _>>()?.join(", "));
        }
        ValueKind::Number | ValueKind::String | ValueKind::Undefined => value.to_string(),
        _ => {
            return Err(invalid(
                "this is an object, not a text; name one of its fields",
            ));
        }
    };
    take(room, text.len())?;
    Ok(text)
}

/// Fifteen digits are all that a float holds for certain: 0.1 + 0.2 is 0.3. With fewer, a
/// position in a QR code would be another place.
fn number(float: f64) -> Result<String, Error> {
    let rounded = format!("{float:.14e}").parse::<f64>().ok();
    let rounded = rounded.filter(|rounded| rounded.is_finite());
    // Adding zero turns -0 into 0.
    Ok((rounded.ok_or_else(|| invalid("the result is not a number"))? + 0.0).to_string())
}

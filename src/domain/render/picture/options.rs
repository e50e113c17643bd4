//! What a caller may choose about how a picture comes out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fit;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Algo {
    None,
    FloydSteinberg,
    #[default]
    Atkinson,
    Bayer,
    Stucki,
    Jarvis,
    Dbs,
}

// The fields are `upload_image`'s arguments. An adjustment that is left out changes nothing.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct PictureOptions {
    /// The dithering; dbs is the finest
    #[serde(default)]
    pub algo: Algo,
    #[serde(default)]
    pub fit: Fit,
    /// Bring out a dim or flat photo
    #[serde(default)]
    pub enhance: bool,
    /// Where black turns white; higher is darker
    pub threshold: Option<u8>,
    /// How much of the dithering error spreads
    #[schemars(range(min = 0, max = 1))]
    pub diffusion: Option<f32>,
    /// A factor; 1 changes nothing
    #[schemars(range(min = 0, max = 4))]
    pub brightness: Option<f32>,
    /// A factor; 1 changes nothing
    #[schemars(range(min = 0, max = 4))]
    pub contrast: Option<f32>,
    /// A factor; 1 changes nothing
    #[schemars(range(min = 0, max = 4))]
    pub saturation: Option<f32>,
    /// Degrees clockwise
    pub rotate: Option<f64>,
    /// The panel's, 1 to 3. Without it the panel is taken to follow sRGB.
    #[serde(skip)]
    pub gamma: Option<f32>,
}

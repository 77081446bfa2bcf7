//! What the window remembers from one start to the next.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Method;
use crate::analysis::plot::Look;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Colours {
    #[default]
    Desktop,
    Light,
    Dark,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub colours: Colours,
    pub zoom: f32,
    pub window_size: [f32; 2],
    /// None is the system's default.
    pub microphone: Option<String>,
    /// None is the user's own.
    pub vocabulary: Option<PathBuf>,
    pub method: Method,
    pub listening: bool,
    /// Takes may hold long pauses.
    pub patient: bool,
    pub look: Look,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            colours: Colours::default(),
            zoom: 1.0,
            window_size: [1180.0, 760.0],
            microphone: None,
            vocabulary: None,
            method: Method::default(),
            listening: false,
            patient: false,
            look: Look::default(),
        }
    }
}

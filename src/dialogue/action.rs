//! What a word can set off.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::KeyCombination;
use crate::{Error, Result};

const FURTHEST_SCROLL: u32 = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Type(String),
    Keys(KeyCombination),
    Click(Click),
    /// Notches of the wheel, downwards.
    Scroll(i32),
    /// A program and its arguments. No shell reads them.
    Run(Vec<String>),
    /// Other words are rejected until the word that resumes, or this one again if there is none.
    Pause,
    Resume,
    /// Other words are rejected unless this one came just before.
    Attention,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Click {
    Left,
    Double,
    Right,
    Middle,
}

impl Action {
    pub fn checked(self) -> Result<Self> {
        let fault = match &self {
            Self::Type(text) if text.is_empty() => "there is no text to type".into(),
            Self::Run(command) if command.first().is_none_or(String::is_empty) => {
                "no program is named".into()
            }
            Self::Scroll(notches) if !(1..=FURTHEST_SCROLL).contains(&notches.unsigned_abs()) => {
                format!("a scroll is 1 to {FURTHEST_SCROLL} notches, down or up")
            }
            _ => return Ok(self),
        };
        Err(Error::Invalid(fault))
    }

    /// Whether it needs the desktop to accept made-up input.
    pub fn is_input(&self) -> bool {
        matches!(self, Self::Type(_) | Self::Keys(_) | Self::Click(_) | Self::Scroll(_))
    }
}

/// Text is quoted with its invisible characters spelt out, since people approve what they read here.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(text) => write!(f, "type {text:?}"),
            Self::Keys(keys) => write!(f, "press {keys}"),
            Self::Click(Click::Left) => write!(f, "click"),
            Self::Click(Click::Double) => write!(f, "double-click"),
            Self::Click(Click::Right) => write!(f, "right-click"),
            Self::Click(Click::Middle) => write!(f, "middle-click"),
            Self::Scroll(notches) => {
                write!(f, "scroll {} by {}", if *notches < 0 { "up" } else { "down" }, notches.unsigned_abs())
            }
            Self::Run(command) => {
                write!(f, "run")?;
                command.iter().try_for_each(|part| write!(f, " {part:?}"))
            }
            Self::Pause => write!(f, "pause listening"),
            Self::Resume => write!(f, "resume listening"),
            Self::Attention => write!(f, "call for attention"),
        }
    }
}

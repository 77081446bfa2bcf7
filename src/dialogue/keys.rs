//! Key combinations as people write them: `ctrl+shift+t`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

#[rustfmt::skip]
pub const KEY_NAMES: [&str; 37] = [
    "ctrl", "shift", "alt", "super", "enter", "tab", "space", "escape", "backspace", "delete", "home", "end",
    "pageup", "pagedown", "up", "down", "left", "right", "capslock", "volumeup", "volumedown", "mute", "play",
    "next", "previous", "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
];
const OTHER_SPELLINGS: [(&str, &str); 8] = [
    ("control", "ctrl"),
    ("option", "alt"),
    ("cmd", "super"),
    ("win", "super"),
    ("meta", "super"),
    ("return", "enter"),
    ("esc", "escape"),
    ("del", "delete"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    /// A place in [`KEY_NAMES`].
    Named(usize),
    Character(char),
}

/// Keys that go down in order, and up in reverse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct KeyCombination(Vec<Key>);

impl KeyCombination {
    pub fn keys(&self) -> &[Key] {
        &self.0
    }
}

fn key(name: &str) -> Result<Key> {
    let name = OTHER_SPELLINGS.iter().find(|(other, _)| *other == name).map_or(name, |(_, usual)| usual);
    match (KEY_NAMES.iter().position(|known| *known == name), name.parse::<char>()) {
        (Some(place), _) => Ok(Key::Named(place)),
        _ if name == "plus" => Ok(Key::Character('+')),
        (_, Ok(character)) if !character.is_control() => Ok(Key::Character(character)),
        _ => Err(Error::Invalid(format!(
            "there is no key {name:?}; a key is one character, plus, or one of {}",
            KEY_NAMES.join(", ")
        ))),
    }
}

impl FromStr for KeyCombination {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.to_lowercase().replace(' ', "").replace("++", "+plus");
        text.split('+').map(key).collect::<Result<_>>().map(Self)
    }
}

impl fmt::Display for KeyCombination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |key: &Key| match *key {
            Key::Named(place) => KEY_NAMES[place].to_owned(),
            Key::Character('+') => "plus".to_owned(),
            Key::Character(character) => character.to_string(),
        };
        f.write_str(&self.0.iter().map(name).collect::<Vec<_>>().join("+"))
    }
}

impl TryFrom<String> for KeyCombination {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<KeyCombination> for String {
    fn from(keys: KeyCombination) -> Self {
        keys.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_become_one() {
        for (typed, stored) in
            [("Control + Shift+T", "ctrl+shift+t"), ("ctrl++", "ctrl+plus"), ("Page Up", "pageup")]
        {
            assert_eq!(typed.parse::<KeyCombination>().unwrap().to_string(), stored);
            assert_eq!(stored.parse::<KeyCombination>().unwrap().to_string(), stored);
        }
        for typed in ["", "ctrl+", "ctrl+hyper"] {
            assert!(typed.parse::<KeyCombination>().unwrap_err().to_string().contains("there is no key"));
        }
    }
}

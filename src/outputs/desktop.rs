//! Made-up key presses and clicks: the only user of enigo.

use enigo::Direction::{Click as Tap, Press, Release};
use enigo::Key as K;
use enigo::{Axis, Button, Enigo, InputResult, Keyboard, Mouse, NewConError, Settings};

use super::Output;
use crate::dialogue::{Action, Click, KEY_NAMES, Key};

/// In the order of `KEY_NAMES`.
#[rustfmt::skip]
const NAMED_KEYS: [K; KEY_NAMES.len()] = [
    K::Control, K::Shift, K::Alt, K::Meta, K::Return, K::Tab, K::Space, K::Escape, K::Backspace, K::Delete,
    K::Home, K::End, K::PageUp, K::PageDown, K::UpArrow, K::DownArrow, K::LeftArrow, K::RightArrow,
    K::CapsLock, K::VolumeUp, K::VolumeDown, K::VolumeMute, K::MediaPlayPause, K::MediaNextTrack,
    K::MediaPrevTrack, K::F1, K::F2, K::F3, K::F4, K::F5, K::F6, K::F7, K::F8, K::F9, K::F10, K::F11,
    K::F12,
];

/// Connects at its first use, and again after a failure.
#[derive(Default)]
pub struct Desktop(Option<Enigo>);

impl Output for Desktop {
    fn handles(&self, action: &Action) -> bool {
        action.is_input()
    }

    fn perform(&mut self, action: &Action) -> Result<(), String> {
        let mut enigo = self.0.take().map_or_else(connect, Ok)?;
        // On a failure it is dropped, which lets go of any key that is down.
        send(&mut enigo, action).map_err(|error| error.to_string())?;
        self.0 = Some(enigo);
        Ok(())
    }
}

fn connect() -> Result<Enigo, String> {
    Enigo::new(&Settings::default()).map_err(|error| match error {
        NewConError::NoPermission => {
            "the desktop refuses; on macOS, allow warpword under Privacy & Security, Accessibility".to_owned()
        }
        other => {
            super::desktop_warning().map_or(format!("the desktop cannot be reached ({other})"), str::to_owned)
        }
    })
}

fn send(enigo: &mut Enigo, action: &Action) -> InputResult<()> {
    match action {
        Action::Type(text) => enigo.text(text),
        Action::Keys(combination) => {
            let keys = combination.keys().iter().map(|key| match *key {
                Key::Named(place) => NAMED_KEYS[place],
                Key::Character(character) => K::Unicode(character),
            });
            keys.clone().try_for_each(|key| enigo.key(key, Press))?;
            keys.rev().try_for_each(|key| enigo.key(key, Release))
        }
        Action::Click(Click::Left) => enigo.button(Button::Left, Tap),
        Action::Click(Click::Double) => (0..2).try_for_each(|_| enigo.button(Button::Left, Tap)),
        Action::Click(Click::Right) => enigo.button(Button::Right, Tap),
        Action::Click(Click::Middle) => enigo.button(Button::Middle, Tap),
        Action::Scroll(notches) => enigo.scroll(*notches, Axis::Vertical),
        Action::Run(_) | Action::Pause | Action::Resume | Action::Attention => Ok(()),
    }
}

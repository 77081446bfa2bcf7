//! Listening, and correcting what was heard.

use eframe::egui::Key;
use warpword::internal::InputStatus;

use super::Window;
use crate::speech::{silence, take, with_hiss};

#[test]
fn the_first_start_has_a_demo_that_leads_to_the_alignment() {
    let mut window = Window::with_words(&[]);
    window.see("starter words");
    window.click("Try a sample");
    window.click("Alignment with 0");
    window.see("Cost matrix: What was heard against Take of “0”");
    assert!(window.heard_playing().seconds() > 0.5);
}

#[test]
fn the_history_replays_and_shows_words_and_rejections_and_saves_nothing() {
    let mut window = Window::with_words(&["left", "7"]);
    window.click("Start listening");
    window.see("Spectrogram of the last 8 seconds");
    window.say("3", 1);
    window.see("Rejected: unlike any word");
    window.say("left", 1);
    window.see("% sure");
    window.click("Play result 1");
    assert!(window.heard_playing().0[0].len() >= take("3", 1).len() / 2);
    window.click("rejected");
    window.see("Not one of my words");
    window.saved(&[("left", 3), ("7", 3)]);
}

#[test]
fn push_to_talk_hears_only_while_it_is_held() {
    let mut window = Window::with_words(&["left", "7"]);
    window.say("7", 1);
    window.harness.key_down(Key::Space);
    window.see("Listening…");
    window.say("left", 1);
    window.see("% sure");
    assert!(window.shows("left 99 %") && !window.shows("7 99 %"));
}

#[test]
fn a_correction_takes_effect_at_once_and_can_be_undone() {
    let mut window = Window::with_words(&["left", "7"]);
    window.click("Start listening");
    window.say("3", 1);
    window.click("That was 7");
    window.saved(&[("left", 3), ("7", 4)]);
    window.say("3", 2);
    window.see("% sure");
    window.click("Undo");
    window.saved(&[("left", 3), ("7", 3)]);
    window.click("That was another word…");
    window.enter("three");
    window.saved(&[("left", 3), ("7", 3), ("three", 1)]);
}

#[test]
fn never_react_to_this_silences_a_false_trigger() {
    let mut window = Window::with_words(&["left", "7"]);
    let like_left = take("left", 8);
    window.click("Start listening");
    window.make_sound(&like_left);
    window.see("% sure");
    window.click("Never react to this");
    window.make_sound(&with_hiss(&like_left, 0.002));
    window.see("like “ignored sound 1”, which is ignored");
    window.say("left", 1);
    window.see("% sure");
}

#[test]
fn what_is_wrong_with_the_microphone_is_said() {
    let mut window = Window::with_words(&["left"]);
    window.click("Test");
    window.see("Input level");
    window.click("Start listening");
    let clipped: Vec<f32> = take("left", 0).iter().map(|sample| (30.0 * sample).clamp(-1.0, 1.0)).collect();
    for (sound, text) in [
        (silence(6000), "no sound at all"),
        (clipped, "clipping"),
        (with_hiss(&silence(6000), 0.1), "a lot of noise"),
    ] {
        window.air.lock().unwrap().unheard = sound;
        window.see(text);
    }
    window.air.lock().unwrap().status = InputStatus::Failed("it is not connected".into());
    window.see("No microphone is working");
    window.air.lock().unwrap().status = InputStatus::Open("Scripted".into());
    window.gone("No microphone");
}

#[test]
fn connected_words_are_heard_within_the_allowed_phrases() {
    let mut window = Window::with_words(&["left", "7", "stop"]);
    window.pick("Settings", "Hear several words in a row");
    window.click("Start listening");
    window.say("7 left stop", 1);
    window.see("Alignment with 7 left stop");
    window.pick("Settings", "Allowed phrases…");
    window.type_text("stop 7 7");
    window.click("Save");
    window.say("stop 7 7", 1);
    window.see("Alignment with stop 7 7");
    assert!(!window.shows("Alignment with stop 7 left"));
    window.click("Alignment with stop 7 7");
    window.see("Cost matrix: What was heard against");
}

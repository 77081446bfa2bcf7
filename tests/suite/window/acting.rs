//! Actions, set and approved in the window.

#![cfg(unix)]

use warpword::internal::Action;

use super::Window;

#[test]
fn a_program_gets_its_arguments_as_typed_unless_actions_are_off() {
    let mut window = Window::with_words(&["left", "7"]);
    let trace = window.folder.path().join("a b; $HOME");
    window.click("Vocabulary");
    window.click("Give it an action…");
    window.click("Run a program");
    window.click("The program and its arguments. Quote any that holds a space. No shell reads them.");
    window.enter(&format!("touch '{}'", trace.display()));
    window.click("Actions are on");
    window.click("Recognize");
    window.click("Start listening");
    window.say("left", 1);
    window.see("% sure");
    assert!(!window.shows("action: run") && !trace.exists());
    window.click("Actions are off");
    window.say("left", 3);
    window.see("action: run");
    window.until("the program's work", |_| trace.exists());
}

#[test]
fn a_word_pauses_listening_and_another_resumes_it() {
    let mut window = Window::with_words(&["stop", "go", "7"]);
    window.click("Vocabulary");
    for (word, action) in [("stop 3 takes", "Pause listening"), ("go 3 takes", "Resume listening")] {
        window.click(word);
        window.pick("Give it an action…", action);
        window.click("Save");
        window.see("When heard");
    }
    window.click("Recognize");
    window.click("Start listening");
    window.say("stop", 1);
    window.see("Paused by a word");
    window.pick("Settings", "Hidden Markov models");
    window.say("7", 1);
    window.see("Rejected: listening is paused");
    window.say("go", 1);
    window.gone("Paused by a word");
}

#[test]
fn someone_else_s_action_stays_off_until_it_is_approved() {
    let mut window = Window::with_words(&["left"]);
    let trace = window.folder.path().join("trace");
    let touch = Action::Run(vec!["touch".into(), trace.display().to_string()]);
    window.vocabulary().set_action("left", Some(touch)).unwrap();
    window.see("1 action that you have not approved");
    window.click("Start listening");
    window.say("left", 1);
    window.see("% sure");
    assert!(!window.shows("action: run") && !trace.exists());
    window.click("Review");
    window.see("run \"touch\"");
    window.click("Approve the action of left");
    window.gone("not approved");
    window.say("left", 3);
    window.until("the program's work", |_| trace.exists());
}

//! The dialog in which a word is given its action.

use eframe::egui::{DragValue, Label, RichText, Ui};

use crate::dialogue::{ATTENTION_SECONDS, Action, Click};
use crate::gui::model::Model;
use crate::gui::text::shortened;
use crate::gui::widgets;
use crate::outputs::desktop_warning;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Nothing,
    Type,
    Keys,
    Click,
    Scroll,
    Run,
    Pause,
    Resume,
    Attention,
}

const KINDS: [(Kind, &str); 9] = [
    (Kind::Nothing, "Nothing"),
    (Kind::Type, "Type text"),
    (Kind::Keys, "Press keys"),
    (Kind::Click, "Click"),
    (Kind::Scroll, "Scroll"),
    (Kind::Run, "Run a program"),
    (Kind::Pause, "Pause listening"),
    (Kind::Resume, "Resume listening"),
    (Kind::Attention, "Call for attention"),
];

pub struct ActionForm {
    label: String,
    kind: Kind,
    text: String,
    click: Click,
    notches: i32,
}

impl ActionForm {
    pub fn new(label: &str, action: Option<&Action>) -> Self {
        let (mut click, mut notches) = (Click::Left, 3);
        let (kind, text) = match action {
            None => (Kind::Type, String::new()),
            Some(Action::Type(text)) => (Kind::Type, text.clone()),
            Some(Action::Keys(keys)) => (Kind::Keys, keys.to_string()),
            Some(Action::Run(command)) => (Kind::Run, shell_words::join(command)),
            Some(Action::Click(button)) => {
                click = *button;
                (Kind::Click, String::new())
            }
            Some(Action::Scroll(down)) => {
                notches = *down;
                (Kind::Scroll, String::new())
            }
            Some(Action::Pause) => (Kind::Pause, String::new()),
            Some(Action::Resume) => (Kind::Resume, String::new()),
            Some(Action::Attention) => (Kind::Attention, String::new()),
        };
        Self { label: label.to_owned(), kind, text, click, notches }
    }

    /// False once it is closed.
    pub fn dialog(&mut self, ui: &Ui, model: &Model) -> bool {
        widgets::dialog(ui, &format!("When “{}” is heard", shortened(&self.label, 24)), |ui| {
            ui.horizontal_wrapped(|ui| {
                KINDS
                    .into_iter()
                    .for_each(|(kind, name)| drop(ui.selectable_value(&mut self.kind, kind, name)));
            });
            ui.separator();
            let entered = self.details(ui);
            let action = self.action();
            self.preview(ui, &action);
            if widgets::confirm(ui, "Save", action.is_ok(), entered) {
                let (home, label) = (model.home.clone(), self.label.clone());
                match action.ok().flatten() {
                    None => model.remove_action(&label),
                    action => {
                        model.engine.edit(move |vocabulary| home.set_action(vocabulary, &label, action))
                    }
                }
            }
        })
    }

    /// Gives whether Enter was pressed in the field.
    fn details(&mut self, ui: &mut Ui) -> bool {
        let heading = ui.weak(match self.kind {
            Kind::Nothing => "The word is only shown.".into(),
            Kind::Type => "The text, which goes to the program in front".into(),
            Kind::Keys => "The keys, such as ctrl+shift+t, alt+tab, enter or f5".into(),
            Kind::Click => "The click goes to wherever the pointer is.".into(),
            Kind::Scroll => "Notches of the wheel: down, or up if negative".into(),
            Kind::Run => {
                "The program and its arguments. Quote any that holds a space. No shell reads them.".into()
            }
            Kind::Pause => {
                "Other words are rejected until the word that resumes, or this one if there is none.".into()
            }
            Kind::Resume => "Ends the pause that another word began.".into(),
            Kind::Attention => format!(
                "Other words count only within {ATTENTION_SECONDS} seconds of this one, or of each other."
            ),
        });
        match self.kind {
            Kind::Type | Kind::Keys | Kind::Run => {
                let field = ui
                    .add(widgets::field(&mut self.text).desired_width(f32::INFINITY))
                    .labelled_by(heading.id);
                let entered = widgets::entered(&field);
                widgets::focus_if_free(&field);
                return entered;
            }
            Kind::Click => drop(ui.horizontal(|ui| {
                for click in [Click::Left, Click::Double, Click::Right, Click::Middle] {
                    ui.radio_value(&mut self.click, click, Action::Click(click).to_string());
                }
            })),
            Kind::Scroll => {
                drop(ui.add(DragValue::new(&mut self.notches).speed(0.1)).labelled_by(heading.id))
            }
            Kind::Nothing | Kind::Pause | Kind::Resume | Kind::Attention => {}
        }
        false
    }

    fn preview(&self, ui: &mut Ui, action: &Result<Option<Action>>) {
        match action {
            Ok(Some(action)) => {
                ui.add(Label::new(RichText::new(format!("It will {action}."))).wrap());
                if let Some(warning) = desktop_warning().filter(|_| action.is_input()) {
                    ui.colored_label(ui.visuals().warn_fg_color, format!("Note: {warning}."));
                }
            }
            Err(fault) if !self.text.is_empty() || self.kind == Kind::Scroll => {
                ui.colored_label(ui.visuals().error_fg_color, fault.to_string());
            }
            _ => drop(ui.label("")),
        }
    }

    fn action(&self) -> Result<Option<Action>> {
        let unquoted = |_| Error::Invalid("a quotation mark is not closed".into());
        let action = match self.kind {
            Kind::Nothing => return Ok(None),
            Kind::Type => Action::Type(self.text.clone()),
            Kind::Keys => Action::Keys(self.text.parse()?),
            Kind::Click => Action::Click(self.click),
            Kind::Scroll => Action::Scroll(self.notches),
            Kind::Run => Action::Run(shell_words::split(&self.text).map_err(unquoted)?),
            Kind::Pause => Action::Pause,
            Kind::Resume => Action::Resume,
            Kind::Attention => Action::Attention,
        };
        action.checked().map(Some)
    }
}

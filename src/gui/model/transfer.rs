//! Files that come in or go out, on a thread of their own so that listening goes on.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Model, Notice, Tab};
use crate::gui::chooser::Wanted;
use crate::gui::task::Task;
use crate::gui::text::counted;
use crate::store::import::Import;
use crate::store::labelled_files::{LabelledFile, dropped_folder};
use crate::store::vocabulary::{ARCHIVE_ENDING, Imported};
use crate::{Error, Progress, Result, Vocabulary};

/// Nobody cancels a dialog sooner, so it never opened.
const QUICKEST_ANSWER: Duration = Duration::from_millis(250);
const FAULTS_NAMED: usize = 3;

/// What is done on the window's thread once the work has ended.
pub type Continuation = Box<dyn FnOnce(&mut Model) + Send>;

impl Model {
    /// `doing` is shown beside the progress.
    pub fn in_background(
        &mut self,
        doing: &'static str,
        work: impl FnOnce(&Progress) -> Result<Continuation> + Send + 'static,
    ) {
        let work = |progress: &Progress| {
            work(progress).unwrap_or_else(|error| Box::new(move |model: &mut Model| model.complain(error)))
        };
        self.jobs.push((doing, Some(Task::start(&self.ctx, work))));
    }

    pub(super) fn finish_jobs(&mut self) {
        let continuations: Vec<Continuation> =
            self.jobs.iter_mut().filter_map(|(_, task)| Task::finished(task)).collect();
        self.jobs.retain(|(_, task)| task.is_some());
        continuations.into_iter().for_each(|continuation| continuation(self));
    }

    /// `then` gets at least one path.
    pub fn choose(&mut self, wanted: Wanted, then: impl FnOnce(&mut Model, Vec<PathBuf>) + Send + 'static) {
        let chooser = self.chooser.clone();
        self.in_background("Waiting for the file dialog", move |progress| {
            let (asked, paths) = (Instant::now(), chooser(wanted));
            if paths.is_empty() && asked.elapsed() < QUICKEST_ANSWER {
                let cause = "No file dialog opened: install xdg-desktop-portal or zenity. Files can also be dropped here.";
                return Err(Error::Device(cause.into()));
            }
            let given = Some(paths).filter(|paths| !paths.is_empty() && !progress.is_cancelled());
            Ok(Box::new(move |model| given.map_or((), |paths| then(model, paths))))
        });
    }

    /// Takes whatever was dropped or chosen. Loose files wait until the user has named their word.
    pub fn import(&mut self, paths: Vec<PathBuf>) {
        self.open(Tab::Vocabulary);
        self.lesson = None;
        let is_archive = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(ARCHIVE_ENDING))
        };
        let (archives, rest): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| is_archive(path) || Vocabulary::lies_in(path));
        let (folders, loose): (Vec<_>, Vec<_>) = rest.into_iter().partition(|path| path.is_dir());
        self.loose_files = loose;
        archives.into_iter().for_each(|archive| self.import_archive(archive));
        if !folders.is_empty() {
            self.add_takes(move |vocabulary, progress| {
                let found = folders.iter().map(|folder| dropped_folder(folder)).collect::<Result<_>>()?;
                Import::default().found(vocabulary, found, progress)
            });
        }
    }

    pub fn import_loose_files(&mut self, label: String) {
        let import =
            Import { ignored: self.own.word(&label).is_ok_and(|word| word.ignored), ..Import::default() };
        let files: Vec<_> =
            self.loose_files.drain(..).map(|path| LabelledFile { label: label.clone(), path }).collect();
        self.selected = Some(label);
        self.add_takes(move |vocabulary, progress| import.files(vocabulary, &files, progress));
    }

    fn add_takes(
        &mut self,
        add: impl FnOnce(&mut Vocabulary, &Progress) -> Result<Imported> + Send + 'static,
    ) {
        let mut vocabulary = self.own.clone();
        self.in_background("Importing", move |progress| {
            let notice = summary(&add(&mut vocabulary, progress)?, progress);
            Ok(Box::new(move |model| {
                model.engine.edit(Vocabulary::reload);
                model.notice = Some(notice);
            }))
        });
    }

    /// It becomes a vocabulary of its own, since words that were mixed in would be hard to get out.
    fn import_archive(&mut self, path: PathBuf) {
        let home = self.home.clone();
        self.in_background("Importing", move |progress| {
            let (vocabulary, imported) = home.import_vocabulary(&path, progress)?;
            let notice = summary(&imported, progress);
            Ok(Box::new(move |model| {
                model.open_vocabulary(vocabulary);
                model.notice = Some(notice);
            }))
        });
    }

    pub fn export(&mut self) {
        let vocabulary = self.own.clone();
        self.choose(Wanted::NewFile(format!("vocabulary.{ARCHIVE_ENDING}")), |model, paths| {
            model.in_background("Exporting", move |progress| {
                let left_out = vocabulary.export(&paths[0], progress)?;
                let notice = with_faults(format!("Exported to {}.", paths[0].display()), &left_out);
                let notice = Some(notice).filter(|_| !progress.is_cancelled());
                Ok(Box::new(|model| model.notice = notice))
            });
        });
    }
}

fn summary(imported: &Imported, progress: &Progress) -> Notice {
    let mut text = format!("Added {}.", counted(imported.added, "take"));
    if progress.is_cancelled() {
        text = format!("Stopped. {text}");
    }
    if imported.repeated > 0 {
        text += &format!(" Skipped {} that the words had already.", imported.repeated);
    }
    let left_out = imported.refused.iter().map(Error::to_string).chain(imported.notes.iter().cloned());
    with_faults(text, &Vec::from_iter(left_out))
}

fn with_faults(mut text: String, faults: &[impl Display]) -> Notice {
    if !faults.is_empty() {
        text += &format!(" Left out {}:", faults.len());
        text.extend(faults.iter().take(FAULTS_NAMED).map(|fault| format!("\n{fault}")));
    }
    Notice { text, is_problem: !faults.is_empty() }
}

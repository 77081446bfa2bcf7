//! Recording takes, of one word or of a whole list, with no click between them.

use std::collections::{HashMap, VecDeque};

use super::{Model, Tab};
use crate::Vocabulary;
use crate::analysis::review::ENOUGH_TAKES;
use crate::live::engine::Command;
use crate::recognizer::Take;
use crate::store::vocabulary::Word;

#[derive(Clone)]
pub struct Assignment {
    pub label: String,
    pub ignored: bool,
    pub saved: usize,
    pub wanted: usize,
}

pub struct Lesson {
    /// Never empty; the first is being recorded.
    pub queue: VecDeque<Assignment>,
    pub words: usize,
    /// The takes so far, each with its assignment as that stood before it.
    recorded: Vec<(Assignment, Take)>,
    /// Deleted once the new take is safe.
    replacing: Option<Take>,
}

impl Lesson {
    pub fn can_redo(&self) -> bool {
        !self.recorded.is_empty()
    }
}

/// Those of the words that lack takes, and how many each has.
pub fn unfinished(vocabulary: &Vocabulary, labels: &[String]) -> Vec<Assignment> {
    let words: HashMap<&str, &Word> =
        vocabulary.words().iter().map(|word| (word.label.as_str(), word)).collect();
    let assignment = |label: &String| {
        let (saved, ignored) =
            words.get(label.as_str()).map_or((0, false), |word| (word.takes.len(), word.ignored));
        (saved < ENOUGH_TAKES).then(|| Assignment {
            label: label.clone(),
            ignored,
            saved,
            wanted: ENOUGH_TAKES,
        })
    };
    labels.iter().filter_map(assignment).collect()
}

impl Model {
    pub fn teach(&mut self, label: &str, ignored: bool, wanted: usize, replacing: Option<Take>) {
        self.begin(vec![Assignment { label: label.to_owned(), ignored, saved: 0, wanted }], replacing);
    }

    /// The list is saved first, so that it can be resumed whatever happens.
    pub fn teach_list(&mut self, labels: &[String]) {
        self.begin(unfinished(&self.own, labels), None);
        let plan = [labels, self.own.plan()].concat();
        self.engine.edit(move |vocabulary| save_plan(vocabulary, &plan));
    }

    fn begin(&mut self, queue: Vec<Assignment>, replacing: Option<Take>) {
        let Some(first) = queue.first() else {
            return self.inform("Each of those words has its takes already.");
        };
        self.open(Tab::Vocabulary);
        self.selected = Some(first.label.clone());
        self.lesson =
            Some(Lesson { words: queue.len(), queue: queue.into(), recorded: Vec::new(), replacing });
    }

    pub(super) fn count_take(&mut self, label: &str, take: Take) {
        let Some(lesson) = self.lesson.as_mut().filter(|lesson| lesson.queue[0].label == label) else {
            return;
        };
        lesson.recorded.push((lesson.queue[0].clone(), take));
        lesson.queue[0].saved += 1;
        let (replaced, done) = (lesson.replacing.take(), lesson.queue[0].saved >= lesson.queue[0].wanted);
        self.selected = Some(label.to_owned());
        if let Some(old) = replaced {
            self.delete(label, Some(old));
        }
        if done {
            self.next_word();
            self.engine.edit(|vocabulary| save_plan(vocabulary, vocabulary.clone().plan()));
        }
    }

    pub fn skip_word(&mut self) {
        self.engine.send(Command::Discard);
        self.next_word();
    }

    fn next_word(&mut self) {
        self.lesson.take_if(|lesson| {
            lesson.queue.pop_front();
            lesson.queue.is_empty()
        });
    }

    /// Drops the take that is under way or else deletes the last, even if its word was finished.
    pub fn redo_take(&mut self) {
        if self.status.speech {
            return self.engine.send(Command::Discard);
        }
        let Some(lesson) = &mut self.lesson else { return };
        let Some((assignment, take)) = lesson.recorded.pop() else { return };
        let (label, in_list) = (assignment.label.clone(), lesson.words > 1);
        lesson.queue.pop_front_if(|current| current.label == label);
        lesson.queue.push_front(assignment);
        self.delete(&label, Some(take));
        if in_list {
            self.engine
                .edit(move |vocabulary| save_plan(vocabulary, &[&[label], vocabulary.plan()].concat()));
        }
    }
}

/// Finished words leave the plan, so that renaming or deleting one does not bring it back.
fn save_plan(vocabulary: &mut Vocabulary, labels: &[String]) -> crate::Result<()> {
    let mut seen = std::collections::HashSet::new();
    let left = unfinished(vocabulary, labels).into_iter().map(|assignment| assignment.label);
    let left: Vec<String> = left.filter(|label| seen.insert(label.clone())).collect();
    if left == vocabulary.plan() { Ok(()) } else { vocabulary.set_plan(&left) }
}

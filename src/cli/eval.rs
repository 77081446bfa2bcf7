//! `eval`: accuracy, rejections, confusions and the files that went wrong.

use std::path::PathBuf;

use crate::algorithms::text::counted;
use crate::analysis::evaluate::{Confusion, Evaluation, Outcome};
use crate::analysis::plot;
use crate::store::labelled_files::labelled_files;
use anyhow::{Result, bail};
use serde_json::json;

use super::context::{Context, note};
use super::plot_file::Replace;
use super::progress::showing_progress;
use super::report::{columns, describe};

const OUTCOMES: [(Outcome, &str, &str); 5] = [
    (Outcome::Right, "right", "recognized"),
    (Outcome::Wrong, "wrong", "taken for another word"),
    (Outcome::Missed, "missed", "rejected, though taught"),
    (Outcome::RightlyRejected, "rightly_rejected", "rejected, and not taught"),
    (Outcome::FalselyAccepted, "falsely_accepted", "accepted, though not taught"),
];

#[derive(clap::Args)]
pub struct Eval {
    /// Recordings as FOLDER/<word>/<audio file>; those of other words ought to be rejected.
    /// With --connected, a folder's name is the words said, with spaces between
    /// [default: each take against the others]
    folder: Option<PathBuf>,
    /// Draw the confusion matrix into this .png or .svg file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    replace: Replace,
}

pub fn run(context: &Context, args: &Eval) -> Result<()> {
    if context.method.connected && args.folder.is_none() {
        bail!(
            "connected words are tested on recordings: name a folder that holds <word word ...>/<audio file>"
        );
    }
    args.replace.check(args.plot.as_deref(), &[])?;
    let recognizer = context.recognizer()?;
    let found = args.folder.as_deref().map(labelled_files).transpose()?;
    found.iter().flat_map(|found| &found.skipped).for_each(note);
    let evaluation = showing_progress("Testing", |progress| match &found {
        Some(found) => Evaluation::of_files(&recognizer, &found.files, progress),
        None => Evaluation::leaving_one_out(&recognizer, progress),
    });
    evaluation.unreadable.iter().for_each(|error| context.fail(error));
    let Some(accuracy) = evaluation.accuracy() else {
        bail!("there is nothing to test: that takes readable recordings, or a word with two takes");
    };
    let (trials, confusion) = (&evaluation.trials, evaluation.confusion());
    if let Some(path) = &args.plot {
        plot::save(&plot::confusion_svg(&confusion), path)?;
    }
    let mistakes = || trials.iter().filter(|trial| trial.went_wrong());
    let mistake_lines = mistakes().map(|trial| {
        let (heard, nearest) = (trial.recognition.word(), trial.recognition.best().map(|best| &best.word));
        json!({"file": trial.name, "said": trial.label, "word": heard, "nearest": nearest, "confidence": trial.recognition.confidence})
    });
    let mut line = json!({
        "trials": trials.len(),
        "accuracy": accuracy,
        "confusion": {"said": confusion.said, "heard": confusion.heard, "counts": confusion.counts},
        "mistakes": mistake_lines.collect::<Vec<_>>(),
    });
    let mut text =
        vec![format!("Accuracy {:.1} % on {}", 100.0 * accuracy, counted(trials.len(), "recording"))];
    for (outcome, key, phrase) in OUTCOMES {
        let count = evaluation.count(outcome);
        line[key] = count.into();
        text.extend((count > 0).then(|| format!("{count:7} {phrase}")));
    }
    text.push(String::new());
    if context.method.connected {
        let errors = evaluation.word_errors(&recognizer);
        (line["word_errors"], line["word_error_rate"]) = (json!(errors), json!(errors.rate()));
        text.extend(errors.rate().map(|rate| {
            format!(
                "Word error rate {:.1} % on {}: {}, {} and {}",
                100.0 * rate,
                counted(errors.words, "word"),
                counted(errors.substitutions, "substitution"),
                counted(errors.insertions, "insertion"),
                counted(errors.deletions, "deletion")
            )
        }));
    } else {
        text.extend(table(&confusion));
    }
    text.extend(mistakes().take(1).flat_map(|_| [String::new(), "Went wrong:".into()]));
    text.extend(mistakes().map(|trial| format!("  {}: {}", trial.name, describe(&trial.recognition, None))));
    context.print_lines(line, text)
}

/// A row for each word said, and a column for each word heard.
fn table(confusion: &Confusion) -> Vec<String> {
    let heard = confusion.heard.iter().map(|word| word.as_deref().unwrap_or("(rejected)").to_owned());
    let mut rows: Vec<Vec<String>> = vec![["said \\ heard".to_owned()].into_iter().chain(heard).collect()];
    for (label, counts) in confusion.said.iter().zip(&confusion.counts) {
        let cells = counts.iter().map(|&count| if count == 0 { ".".to_owned() } else { count.to_string() });
        rows.push([label.clone()].into_iter().chain(cells).collect());
    }
    columns(&rows)
}

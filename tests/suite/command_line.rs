use std::fs;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use warpword::audio::wav_bytes;

use crate::speech::{resampled, silence, take};

/// A folder to run the program in, which is its home too.
pub struct Home(pub TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let (stdout, stderr) =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).into();
        Self {
            status: output.status.code().unwrap_or_else(|| panic!("{}: {stderr}", output.status)),
            stdout,
            stderr,
        }
    }
}

impl Ran {
    pub fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_words() -> Self {
        let home = Self::new();
        for word in ["left", "7"] {
            for number in [0, 2, 4] {
                home.write(&format!("takes/{word}/{number}.wav"), wav_bytes(&take(word, number)));
            }
            home.write(&format!("{word}.wav"), wav_bytes(&take(word, 1)));
        }
        home.ok("import takes");
        home
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("HOME", self.0.path()).env_remove("XDG_DATA_HOME");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, arguments: &str, input: &[u8]) -> Ran {
        let mut command = self.command(env!("CARGO_BIN_EXE_warpword"));
        command
            .args(arguments.split_whitespace())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// Runs a bash script that has the program in `$WARPWORD`.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        let mut command = self.command("bash");
        command.env("WARPWORD", env!("CARGO_BIN_EXE_warpword")).args(["-c", script]).output().unwrap().into()
    }

    pub fn ok(&self, arguments: &str) -> Ran {
        let ran = self.run(arguments, &[]);
        assert_eq!(ran.status, 0, "{arguments}: {}", ran.stderr);
        ran
    }

    pub fn fails(&self, arguments: &str, status: i32, message: &str) -> Ran {
        let ran = self.run(arguments, &[]);
        assert!(
            ran.status == status && ran.stderr.contains(message),
            "{arguments}: {} {}",
            ran.status,
            ran.stderr
        );
        ran
    }
}

#[test]
fn words_are_added_listed_renamed_and_removed() {
    let home = Home::with_words();
    for arguments in ["add 7 7.wav", "rename left links", "remove links --take 2", "add --ignore hm left.wav"]
    {
        home.ok(arguments);
    }
    let expected = [
        json!({"word": "7", "takes": 4}),
        json!({"word": "links", "takes": 2}),
        json!({"word": "hm", "takes": 1, "ignored": true}),
    ];
    assert_eq!(home.ok("list --json").lines(), expected);
    home.ok("remove 7");
    home.fails("remove 7", 1, "no word “7”");
    home.fails("remove links --take 3", 1, "no take 3");
    home.fails("add --starter go 7.wav", 1, "read-only");
    home.fails("list --vocab elsewhere", 1, "no vocabulary");
    home.fails("sensitivity 2", 2, "between 0 and 1");
    home.ok("sensitivity 0.2");
    assert_eq!(home.ok("sensitivity --word links").stdout, "0.2\n");
}

#[test]
fn import_passes_over_clutter_and_names_what_it_cannot_read() {
    let home = Home::new();
    for name in ["t/go/1.WAV", "t/go/copy.wav", "t/.hidden/1.wav"] {
        home.write(name, wav_bytes(&take("go", 0)));
    }
    for name in ["t/go/._1.wav", "t/go/notes.txt", "t/.DS_Store", "t/go/bad.wav"] {
        home.write(name, "junk");
    }
    let ran = home.fails("import --json --vocab deep/v t", 1, "bad.wav");
    assert_eq!(ran.lines(), [json!({"added": 1, "repeated": 1, "refused": 1})]);
    home.fails("import t/go", 1, "no recordings found");
}

#[test]
fn recognize_judges_each_file_and_goes_on_after_a_bad_one() {
    let home = Home::with_words();
    home.write("quiet.wav", wav_bytes(&silence(500)));
    let lines =
        home.fails("recognize --json ./left.wav missing.wav quiet.wav 7.wav", 1, "missing.wav").lines();
    let seen: Vec<_> =
        lines.iter().map(|line| (line["file"].as_str().unwrap(), line["word"].as_str())).collect();
    assert_eq!(seen, [("./left.wav", Some("left")), ("quiet.wav", None), ("7.wav", Some("7"))]);
    assert!(lines[0]["candidates"][0]["distance"].as_f64() < lines[0]["candidates"][1]["distance"].as_f64());
    assert_eq!((&lines[1]["candidates"], &lines[1]["confidence"]), (&json!([]), &json!(0.0)));
    home.fails("recognize", 2, "Usage");
}

#[test]
fn the_starter_stands_in_only_until_there_is_a_word_and_says_so() {
    let home = Home::new();
    home.write("7.wav", wav_bytes(&take("7", 1)));
    home.write("go.wav", wav_bytes(&take("go", 1)));
    let ran = home.ok("recognize --json 7.wav");
    assert!(ran.lines()[0]["word"] == "7" && ran.stderr.contains("starter"));
    home.ok("add go go.wav");
    let ran = home.ok("recognize --json 7.wav");
    assert!(ran.lines()[0]["word"].is_null() && ran.stderr.is_empty());
    assert_eq!(home.ok("list --starter --json").lines().len(), 20);
}

#[test]
fn standard_input_takes_wav_of_unknown_length_and_raw_samples() {
    let home = Home::with_words();
    let stream = [silence(500), take("7", 1), silence(900), take("left", 1)].concat();
    let mut piped = wav_bytes(&stream);
    piped[4..8].fill(0xff);
    piped[40..44].fill(0xff);
    let raw: Vec<u8> = resampled(&stream, 16_000, 44_100)
        .iter()
        .flat_map(|sample| ((sample * 32767.0) as i16).to_le_bytes())
        .collect();
    for (options, input) in [("", piped), ("--rate 44100", raw)] {
        let lines = home.run(&format!("listen --json --input - {options}"), &input).lines();
        assert_eq!(lines.iter().map(|line| &line["word"]).collect::<Vec<_>>(), ["7", "left"]);
        let [start, end, at] = ["start", "end", "at"].map(|key| lines[0][key].as_f64().unwrap());
        assert!((start - 0.5).abs() < 0.1 && start < end && end < at);
    }
}

#[test]
fn align_takes_numbers_and_sound_and_draws_without_a_display() {
    let home = Home::with_words();
    home.write("a<&.txt", "1\n1\n4\n8\n");
    home.write("b.txt", "1\n3\n8\n9\n");
    let line = home.ok("align --json --plot numbers.svg a<&.txt b.txt").lines().remove(0);
    assert_eq!(
        (&line["distance"], &line["path"]),
        (&json!(3.0), &json!([[0, 0], [1, 0], [2, 1], [3, 2], [3, 3]]))
    );
    assert!(String::from_utf8(home.read("numbers.svg")).unwrap().contains("a&lt;&amp;.txt (frames)"));
    let distance = |files| {
        home.ok(&format!("align --json --plot sound.png {files}")).lines()[0]["distance"].as_f64().unwrap()
    };
    assert!(
        distance("7.wav 7.wav") < 0.01 && distance("7.wav takes/7/0.wav") < distance("7.wav left.wav") / 2.0
    );
    assert!(home.read("sound.png").starts_with(b"\x89PNG"));
    home.fails("align 7.wav b.txt", 1, "cannot be aligned");
    home.fails("align --step nonsense b.txt b.txt", 2, "symmetric2");
}

#[test]
fn eval_counts_outcomes_and_names_the_files_that_went_wrong() {
    let home = Home::with_words();
    assert_eq!(home.ok("eval --json").lines()[0]["right"], 6);
    for (name, word) in [("left/a", "left"), ("left/b", "7"), ("7/a", "7"), ("other/a", "3")] {
        home.write(&format!("tests/{name}.wav"), wav_bytes(&take(word, 3)));
    }
    let line = home.ok("eval --json --plot confusion.png tests").lines().remove(0);
    assert_eq!(
        (&line["accuracy"], &line["wrong"], &line["rightly_rejected"]),
        (&json!(0.75), &json!(1), &json!(1))
    );
    assert_eq!(line["confusion"]["counts"], json!([[1, 0, 0], [1, 1, 0], [0, 0, 1]]));
    assert!(home.ok("eval tests").stdout.contains("b.wav: 7 ("));
    assert!(home.read("confusion.png").starts_with(b"\x89PNG"));
}

#[test]
fn a_word_that_is_switched_off_keeps_its_takes_and_is_rejected() {
    let home = Home::with_words();
    home.ok("switch 7 off");
    assert_eq!(home.ok("list --json").lines()[0], json!({"word": "7", "takes": 3, "off": true}));
    let line = home.ok("recognize --json 7.wav").lines().remove(0);
    assert_eq!((&line["word"], &line["reason"]), (&Value::Null, &json!("switched-off")));
    home.ok("switch 7 on");
    assert_eq!(home.ok("recognize --json 7.wav").lines()[0]["word"], "7");
}

#[test]
fn completions_and_manual_pages_cover_the_commands() {
    let home = Home::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(home.ok(&format!("completions {shell}")).stdout.contains("no-actions"), "{shell}");
    }
    home.ok("manual pages");
    let page = |name| String::from_utf8(home.read(name)).unwrap();
    assert!(
        page("pages/warpword.1").contains("warpword\\-listen")
            && page("pages/warpword-add.1").contains("takes")
    );
}

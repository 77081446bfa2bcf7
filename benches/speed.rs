//! Times the library. `compare.sh` runs it.

mod timing;

use std::sync::Arc;
use std::time::Instant;

use timing::{median_ms, once_ms, report};
use warpword::dtw::{Bank, Distance, Series, step};
use warpword::internal::{FrontEnd, samples_from_ms};
use warpword::{Features, Frames, Listener, Matcher, Method, Recognizer, Result, Vocabulary, audio};

fn exact_dtw_ms() -> f64 {
    let series = || Series::from(Frames::from_fn(64, 39, |_, _| (fastrand::f32() - 0.5) / 2.0));
    let (query, templates) = (series(), Vec::from_iter((0..1024).map(|_| series())));
    let bank = Bank::new(&Vec::from_iter(&templates), 0.9, 0.0);
    median_ms(|| bank.fit(&query))
}

fn main() -> Result<()> {
    let sounds = timing::sounds();
    let talk = audio::read(sounds.join("talk.wav"))?;
    let clips = std::fs::read_dir(sounds.join("clips")).expect("the clips are there").flatten();
    let clips: Vec<Vec<f32>> = clips.map(|clip| audio::read(clip.path())).collect::<Result<_>>()?;
    // Each clip is heard once, by a recognizer that has yet to work out what it does lazily.
    let decision_ms = |vocabulary: &Vocabulary, method: Method| {
        let recognizer = Recognizer::new(vocabulary.clone(), method);
        let began = Instant::now();
        let in_time = clips.iter().take_while(|_| began.elapsed().as_secs() < 5);
        let times = Vec::from_iter(in_time.map(|clip| once_ms(|| recognizer.recognize(clip))));
        times.iter().sum::<f64>() / times.len() as f64
    };

    report("dtw", exact_dtw_ms());
    report("mfcc", median_ms(|| audio::mfcc(&talk)));
    report("mel bands and encoder", median_ms(|| FrontEnd::frames_of(Features::Learned, &talk)));
    for (size, takes) in [("small", "120"), ("large", "10,000")] {
        let vocabulary = Vocabulary::open(sounds.join(format!("{size}.vocabulary")))?;
        for (name, method) in [
            ("", Method::default()),
            (", hmm", Method { matcher: Matcher::Hmm, ..Method::default() }),
            (", symmetricP1", Method { step: &step::SYMMETRIC_P1, ..Method::default() }),
            (", manhattan", Method { distance: Distance::Manhattan, ..Method::default() }),
            (", connected", Method { connected: true, ..Method::default() }),
        ] {
            report(&format!("decision, {takes} takes{name}"), decision_ms(&vocabulary, method));
        }
        let recognizer = Arc::new(Recognizer::new(vocabulary, Features::Learned));
        let listen = || {
            let mut listener = Listener::new(recognizer.clone());
            talk.chunks(samples_from_ms(20)).map(|piece| listener.push(piece).len()).sum::<usize>()
        };
        report(&format!("listener in 20 ms pieces, {takes} takes"), median_ms(listen));
    }
    Ok(())
}

//! Connected words: which strings may be said, one pass over all words at once, and the best
//! strings that the pass has left. It knows words only as chains of states, and sound by its scores.

mod grammar;
mod lattice;
mod search;

pub use self::grammar::Grammar;
pub use self::lattice::{Hypothesis, Span};
pub use self::search::{Search, Unit};

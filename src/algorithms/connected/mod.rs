//! Strings of words: which may be said, and the best of them among the words that one-pass DTW has spotted.

mod grammar;
mod lattice;

pub use self::grammar::Grammar;
pub use self::lattice::{Hypothesis, Lattice, Span};

//! How well a vocabulary works, what would improve it, and pictures of why a word was chosen.

pub mod evaluate;
pub mod plot;
pub mod review;
mod warp;

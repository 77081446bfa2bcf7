//! The integration tests, as one program so that they link once.

#[cfg(feature = "cli")]
mod actions;
mod classical;
#[cfg(feature = "cli")]
mod command_line;
mod dtw;
mod front_end;
mod human;
mod large;
#[cfg(all(feature = "cli", feature = "device", target_os = "linux"))]
mod live;
mod recognition;
#[cfg(feature = "cli")]
mod robustness;
mod speech;
mod storage;
#[cfg(feature = "gui")]
mod window;

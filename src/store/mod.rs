//! What is kept in files: vocabularies, their templates, the user's data folder, sound and series.

pub mod audio_file;
pub mod files;
#[cfg(feature = "app")]
#[allow(missing_docs, reason = "not part of the API")]
mod home;
#[cfg(feature = "app")]
pub mod import;
#[cfg(feature = "app")]
pub mod labelled_files;
#[cfg(feature = "app")]
pub mod series_file;
mod template_file;
mod templates;
#[cfg(feature = "app")]
pub mod text_file;
pub mod vocabulary;
#[cfg(feature = "app")]
pub mod word_list;

#[cfg(feature = "app")]
pub use self::home::Home;

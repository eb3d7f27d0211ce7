//! Reading files. The built-in assets go through the same readers as a user's.

mod assignment;
mod catalog;
mod document;
mod folder;
mod looks;
mod lost_letters;
mod materials;
pub mod music;
mod packing;
pub mod picture;
mod recipe;
mod show_file;
mod show_music;
mod tracks;
pub mod unpack;

pub use assignment::{Assignment, WrongAssignment};
pub use catalog::Catalog;
pub use recipe::{Recipe, Source};

//! Reading files. The built-in assets go through the same readers as a user's.

pub mod picture;

pub mod music;

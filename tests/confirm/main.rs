//! `--confirm`, against scripted servers and real ones.

#[path = "../common/mod.rs"]
mod common;
mod real;
mod scripted;
mod server;

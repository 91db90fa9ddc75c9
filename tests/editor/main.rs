//! `copyback dev` from outside: over HTTP, and in Chromium.

mod browser;
mod client;
#[path = "../common/mod.rs"]
mod common;
mod desk;
mod guards;
mod proxy;
mod starting;

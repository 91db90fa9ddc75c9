//! What was seen on the page.

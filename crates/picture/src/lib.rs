//! Runs as pictures.

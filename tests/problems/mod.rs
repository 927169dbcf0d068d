//! The bundled problems, and the commands for making and reading problems.

mod authoring;
mod bundled;
mod files;
mod oversized;
mod text;

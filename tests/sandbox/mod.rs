//! What the sandbox promises, at each level.

mod corpus;
mod guards;
mod levels;
mod limits;
mod shutdown;

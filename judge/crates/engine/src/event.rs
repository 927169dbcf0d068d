//! What the engine has to say while it works.

/// Something that the user may want to hear of. Results are returned, never sent as events.
pub enum Event<'a> {
    /// A choice that was made for the user.
    Note(&'a str),
    /// Something that may be wrong, though the work goes on.
    Warning(&'a str),
    /// What is being worked on, for a live display.
    Activity(std::fmt::Arguments<'a>),
}

/// Receives events, from any of the engine's threads.
pub trait Listener: Send + Sync {
    /// Called for each event as it happens.
    fn on_event(&self, event: Event);
}

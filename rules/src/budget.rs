//! How much one command may do. Work is counted and not timed, so the same dice always give the
//! same game, on any machine.

/// What minds and odds may spend. A step is about as much work as playing one attack in a duel.
const THOUGHT: u64 = 100_000;

/// What play may spend. A step is one die, or about as much to store and to read.
const PLAY: u64 = 12_000;

/// The steps of play that one event takes.
const EVENT: u64 = 16;

/// The counted steps that are left to a command, for its dice, odds, minds and automatic play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    thought: u64,
    play: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { thought: THOUGHT, play: PLAY }
    }
}

impl Budget {
    /// For a command that only works out odds. It plays and stores nothing, so it can think longer.
    pub fn for_odds() -> Self {
        Self { thought: 2 * THOUGHT, play: 0 }
    }

    /// Whether automatic play must stop at the end of this turn, and carry on in a later command.
    pub fn is_spent(&self) -> bool {
        self.play == 0
    }

    /// One of `parts` equal shares, for work that is divided in advance.
    #[must_use]
    pub fn share(self, parts: usize) -> Self {
        let parts = parts.max(1) as u64;
        Self { thought: self.thought / parts, play: self.play / parts }
    }

    /// Pays for steps of play, which are never refused.
    pub fn spend(&mut self, steps: u64) {
        self.play = self.play.saturating_sub(steps);
    }

    /// For a caller that cannot carry on later. Only thought is limited.
    pub(crate) fn unending() -> Self {
        Self { play: u64::MAX, ..Self::default() }
    }

    /// The steps of play that an [unending](Self::unending) budget has paid for.
    pub(crate) fn spent_of_unending(&self) -> u64 {
        u64::MAX - self.play
    }

    /// The play that an [unending](Self::unending) budget has paid for, as so many events.
    pub(crate) fn events_paid(&self) -> u64 {
        self.spent_of_unending() / EVENT
    }

    pub(crate) fn spend_on_event(&mut self) {
        self.spend(EVENT);
    }

    /// For play that carries on from an earlier command, whose minds had `thought` left.
    pub fn carried_on(thought: u64) -> Self {
        Self { thought: thought.min(THOUGHT), play: PLAY }
    }

    /// The steps that minds and odds have left.
    pub fn thought(&self) -> u64 {
        self.thought
    }

    /// Pays for thought before it is done. If too little is left, all of it goes and this is false.
    pub(crate) fn think(&mut self, steps: u64) -> bool {
        let left = self.thought.checked_sub(steps);
        self.thought = left.unwrap_or(0);
        left.is_some()
    }
}

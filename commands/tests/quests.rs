//! Quests, and play that never stalls.

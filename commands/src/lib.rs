//! The command table, line grammar, permissions and replies.

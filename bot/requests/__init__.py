"""From a message or a tap to an answer, a task or a decision."""

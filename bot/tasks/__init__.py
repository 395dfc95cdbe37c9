"""The life of a task: planning, decisions, execution and its card."""

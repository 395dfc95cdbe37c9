"""The use cases, in the order of a request: receive, understand, answer or propose, decide, advance, deliver."""

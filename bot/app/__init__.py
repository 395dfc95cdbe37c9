"""The use cases. A request goes: receive, understand, route, answer or propose, conclude, decide, advance, deliver."""

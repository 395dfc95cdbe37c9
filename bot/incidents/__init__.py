"""From an alert to an incident, its diagnosis and what was tried."""

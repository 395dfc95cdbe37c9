"""How well each workload would take a fault: its risks, its drills and its score."""

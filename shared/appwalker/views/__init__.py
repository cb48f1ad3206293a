"""How a walk is shown: the look, the macros and the graph that reports and pages share."""

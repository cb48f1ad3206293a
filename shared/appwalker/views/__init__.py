"""How a walk is shown: the styles, the macros and the graph that reports and pages share."""

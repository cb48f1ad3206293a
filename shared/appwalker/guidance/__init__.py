"""How a model guides a walk: when it is used, what it is asked, and how its replies are read."""

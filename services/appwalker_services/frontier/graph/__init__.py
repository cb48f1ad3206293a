"""What the walk has seen: routes, screens, states and transitions."""

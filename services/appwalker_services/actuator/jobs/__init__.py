"""What the actuator is asked to do: expand a state, replay, run a mission, serve a remote session."""

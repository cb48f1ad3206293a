"""One folder for each platform. Only the actuator's wiring imports these."""

"""Measures whether a model is good enough to guide a walk. The harness scores; the model never does."""

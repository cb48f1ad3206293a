"""Playwright traces: what the actuator records for one, and the zip that the trace viewer opens."""

from appwalker.records.trace import Fetched, FrameSnapshot, Picture, Recording, TracedStep
from appwalker.traces.writing import trace_zip

__all__ = ["Fetched", "FrameSnapshot", "Picture", "Recording", "TracedStep", "trace_zip"]

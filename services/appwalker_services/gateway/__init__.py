"""REST, MCP and the dashboard. `desk` does the work for all three, and knows nothing of HTTP."""

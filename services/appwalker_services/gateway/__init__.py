"""REST, MCP and the dashboard. `operations` does the work for all three, and knows nothing of HTTP."""

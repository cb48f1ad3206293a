"""The MCP server. Each group of tools is one module with a `register`, listed in `server.GROUPS`."""

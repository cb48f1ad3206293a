"""Finds forms and their fields in JSX, Vue, Svelte and HTML."""

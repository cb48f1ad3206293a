"""A walk or a diff in the formats that CI and reviewers read."""

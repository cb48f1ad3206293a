"""The visual judge: a model looks at screenshots for defects that no check measures."""

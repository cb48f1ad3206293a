"""What must not leak: which values are secrets, their redaction, and saved logins."""

"""Android, through the protocol of the adb server that the user runs."""

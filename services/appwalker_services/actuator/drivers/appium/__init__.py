"""Android, iOS and tvOS, through an Appium server."""

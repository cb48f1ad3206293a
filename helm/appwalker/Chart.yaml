apiVersion: v2
name: appwalker
description: A fleet of browsers that explores web apps, proves the bugs it finds, and hands back runnable tests.
type: application
version: 0.1.0
appVersion: 0.1.0

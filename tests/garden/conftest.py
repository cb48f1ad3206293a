def pytest_collection_modifyitems(items):
    """The garden's walks take longest and share one worker, so they start first."""
    items.sort(key=lambda item: item.path.name != "test_garden_walk.py")

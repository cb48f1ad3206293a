"""Where this process and its browsers listen, so that no walk from the gateway is let in there."""

_addresses: set[str] = set()


def claim(port: int, host: str = "localhost") -> None:
    _addresses.add(f"{host}:{port}")


def release(port: int) -> None:
    _addresses.discard(f"localhost:{port}")


def addresses() -> list[str]:
    """As `HOST:PORT`."""
    return sorted(_addresses.copy())

"""Window sizes and devices, as people name them."""

import re

from appwalker.records.config import Viewport

_APPLE = "Mozilla/5.0 ({} 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 {}"
_IPHONE = _APPLE.format("iPhone; CPU iPhone OS", "Mobile/15E148 Safari/604.1")
_IPAD = _APPLE.format("iPad; CPU OS", "Mobile/15E148 Safari/604.1")
_ANDROID = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Mobile Safari/537.36"
)
DEVICES: dict[str, tuple[int, int, str | None]] = {
    "desktop": (1920, 1080, None),
    "laptop": (1280, 800, None),
    "tablet": (820, 1180, _IPAD),
    "phone": (390, 844, _IPHONE),
    "mobile": (390, 844, _IPHONE),
    "ipad": (820, 1180, _IPAD),
    "iphone": (390, 844, _IPHONE),
    "iphone-se": (375, 667, _IPHONE),
    "iphone-14": (390, 844, _IPHONE),
    "iphone-15": (393, 852, _IPHONE),
    "android": (412, 915, _ANDROID),
    "pixel-7": (412, 915, _ANDROID),
}
"""Width, height, and the user agent of a touch device."""


def viewport_of(value: str) -> Viewport:
    """Raises ValueError with the cause."""
    key = re.sub(r"[\s_]+", "-", value.strip().lower())
    if key in DEVICES:
        width, height, agent = DEVICES[key]
        return Viewport(width=width, height=height, mobile=agent is not None, user_agent=agent)
    size = re.fullmatch(r"(\d{1,9}) ?[x×,] ?(\d{1,9})", value.strip().lower())
    if not size:
        raise ValueError(f"{value!r} is neither a size like 1280x800 nor one of {', '.join(DEVICES)}")
    try:
        return Viewport(width=int(size[1]), height=int(size[2]))
    except ValueError:
        raise ValueError(f"{value!r} is not between 200x200 and 7680x4320") from None


def name_of(viewport: Viewport) -> str:
    """What `viewport_of` takes. A user agent that is no known device's is lost."""
    own = (viewport.width, viewport.height, viewport.user_agent)
    known = (name for name, device in DEVICES.items() if device == own and viewport.mobile)
    return next(known, f"{viewport.width}x{viewport.height}")

"""The named shapes of text that validation libraries check."""

from typing import NamedTuple


class Format(NamedTuple):
    words: str
    pattern: str
    """In JavaScript's syntax."""
    example: str
    spoilt: str
    """A text that no library takes for one."""


_DAY = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
_CLOCK = r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?"
_BYTE = r"(25[0-5]|2[0-4]\d|1?\d?\d)"

FORMATS = {
    "email": Format(
        "an email address",
        r"^[\w'+-]+(\.[\w'+-]+)*@([A-Za-z\d][A-Za-z\d-]*\.)+[A-Za-z]{2,}$",
        "walker@example.com",
        "walker.example.com",
    ),
    "url": Format("a URL", r"^[A-Za-z][A-Za-z\d+.-]*://[^\s/?#]+\S*$", "https://example.com/", "not a url"),
    "uuid": Format(
        "a UUID",
        r"^[\da-fA-F]{8}(-[\da-fA-F]{4}){3}-[\da-fA-F]{12}$",
        "3f2b8c1e-5d4a-4b7c-9e21-6a8f0c7d1b35",
        "not-a-uuid",
    ),
    "date": Format("a date", f"^{_DAY}", "2001-06-15", "no date"),
    "time": Format("a time", f"^{_CLOCK}$", "10:00:00", "no time"),
    "datetime": Format("a date and time", f"^{_DAY}T{_CLOCK}", "2001-06-15T10:00:00Z", "no date"),
    "ipv4": Format("an IP address", rf"^{_BYTE}(\.{_BYTE}){{3}}$", "192.0.2.10", "192.0.2"),
    "ipv6": Format("an IPv6 address", r"^[\da-fA-F]*(:[\da-fA-F]*){2,7}$", "2001:db8::1", "no address"),
    "e164": Format("an international phone number", r"^\+[1-9]\d{6,14}$", "+12025550142", "no number"),
    "hostname": Format("a host name", r"^[A-Za-z\d-]+(\.[A-Za-z\d-]+)*$", "example.com", "no host!"),
    "hex": Format("hexadecimal", r"^[\da-fA-F]*$", "c0ffee", "not hex"),
    "base64": Format("Base64", r"^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}[A-Za-z\d+/=]=)?$", "d2Fsaw==", "no!"),
    "cuid": Format("a CUID", r"^[cC][^\s-]{8,}$", "cjld2cjxh0000qzrmn831i7rn", "not an id"),
    "ulid": Format("a ULID", r"^[\dA-HJKMNP-TV-Z]{26}$", "01HZX3K7M9Q2R4T6V8W0Y1B5CD", "not an id"),
    "nanoid": Format("a Nano ID", r"^[\w-]{21}$", "walker_0123456789-abc", "not an id"),
}

"""Which image an `<img>` shows, apart from how today's build happens to address it."""

import re
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

# A lazy loader keeps the real address in one of the first three, and a placeholder in `src`.
_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")
_PIXEL_SIZES = ("0", "1")
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|[?#])", re.IGNORECASE)
_ORIGIN = re.compile(r"^(?:https?:)?//[^/]*")
_BUILD_FOLDER = re.compile(r"/version\d+(?=/)|(?:(?<=/static)|(?<=/assets))/[0-9a-f]{7,64}(?=/)")
# After a dash, digits alone are a date or a product number, and letters alone a word.
_ASSET_HASH = re.compile(
    r"""(?<=[^/])(?:
        \.[0-9a-f]{6,64}
      | [-_](?=\d{0,63}[a-f])(?:[0-9a-f]{8,12}|[0-9a-f]{16}|[0-9a-f]{20,64})
      | [-.](?=\w{0,7}[a-z])(?=\w{1,7}[A-Z])\w{8}
    )(?=\.\w{3,4}$)""",
    re.VERBOSE | re.ASCII,
)
_CACHE_BUSTER = re.compile(
    r"(?:_|v|ver|version|t|ts|time|timestamp|cb|cache\w*|rev|rand|build|dpl|nonce|token|itok"
    r"|expires|sig|signature|x-amz-[\w-]+)=|\d*$",
    re.IGNORECASE,
)


def image_address(image: LexborNode) -> str:
    """As written. Empty for tracking pixels, captchas and inline data."""
    attributes = image.attributes
    if attributes.get("width") in _PIXEL_SIZES or attributes.get("height") in _PIXEL_SIZES:
        return ""
    for name in _SOURCES:
        address = (attributes.get(name) or "").strip()
        if address and not address.startswith("data:"):
            return address if "captcha" not in address.lower() or is_image_file(address) else ""
    return ""


def is_image_file(address: str) -> bool:
    return _IMAGE_FILE.search(address) is not None


def image_identity(address: str) -> str:
    """The address without its host, asset hash and cache-busting query."""
    path, _, query = _ORIGIN.sub("", address).partition("#")[0].partition("?")
    if is_image_file(path):
        return _without_build_marks(path)
    # A script serves the image, so the query says which one.
    kept = (part for part in query.split("&") if not _CACHE_BUSTER.match(part))
    return f"{path}?{'&'.join(_without_build_marks(unquote(part)) for part in kept)}"


def _without_build_marks(path: str) -> str:
    return _ASSET_HASH.sub("", _BUILD_FOLDER.sub("", path))

"""Which image an `<img>` shows, apart from how today's build happens to address it."""

import re
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

# A lazy loader keeps the real address in one of the first three, and a placeholder in `src`.
_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")
_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_SRCSET_ADDRESS = re.compile(r"[\s,]*+(\S*[^\s,])(?:,+(?=\s|$)|[^,]*+)")
# {width}, ${size}, {:size}, {{ image.url }} and {% … %}; but neither JSON nor a {GUID}.
_PLACEHOLDER = re.compile(r"(?i)(?:\{|%7B)(?:\{|%7B|%\s|:?[a-z_][\w.]{0,30}(?:\}|%7D))")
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
    """As written. Empty for tracking pixels, captchas, inline data and templates."""
    attributes = image.attributes
    if attributes.get("width") in _PIXEL_SIZES or attributes.get("height") in _PIXEL_SIZES:
        return ""
    has_template = False
    for name in _SOURCES:
        address = (attributes.get(name) or "").strip()
        if is_template(address):
            has_template = True
        elif address and not address.startswith("data:"):
            return address if "captcha" not in address.lower() or is_image_file(address) else ""
    if has_template:
        for name in _SETS:
            if candidates := srcset_addresses(attributes.get(name) or ""):
                return candidates[0]
    return ""


def srcset_addresses(srcset: str) -> list[str]:
    found: list[str] = _SRCSET_ADDRESS.findall(srcset)
    return [each for each in found if not (each.startswith("data:") or is_template(each))]


def is_template(address: str) -> bool:
    """Whether a script has yet to fill something in, so that the server knows no such address."""
    return ("{" in address or "%7" in address) and _PLACEHOLDER.search(address) is not None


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

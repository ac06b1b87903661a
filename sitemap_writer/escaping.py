"""Make URLs and text safe to put in a sitemap."""

import re

from sitemap_writer.errors import SitemapError
from sitemap_writer.limits import MAX_URL_LENGTH

_SAFE = r"A-Za-z0-9\-._~!$&'()*+,;=:@/?"
_is_clean = re.compile(
    rf"https?://[A-Za-z0-9.\-]++(?::[0-9]++)?/[{_SAFE}]*+(?:%[0-9A-Fa-f]{{2}}[{_SAFE}]*+)*+"
).fullmatch

# These are rarely needed, so `re` compiles them on first use and not at import.
_PARTS = r"(?is)(https?)://(?:([^/?#]*)@)?(\[[0-9a-f:.]+\]|[^/?#:\[\]]+)(:[0-9]*)?([/?#].*)?"
_UNSAFE = rf"[^{_SAFE}%]+|%(?![0-9A-Fa-f]{{2}})"
_FORBIDDEN_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


def escape_url(url: str) -> str:
    """The ASCII form of a URL that the sitemap schema accepts. Escaping twice changes nothing.

    Raises SitemapError unless the URL is absolute and http or https.
    """
    if _is_clean(url):
        return url
    parts = re.fullmatch(_PARTS, url.strip())
    host = _ascii_host(parts[3]) if parts else None
    if parts is None or host is None:
        raise SitemapError(
            f"{url[:200]!r} is not a full web address. "
            "Write it with its scheme and host, such as https://example.com/page."
        )
    scheme, user, _, port, rest = parts.groups("")
    user = _percent_encode(user).replace("@", "%40") + "@" if user else ""
    path, mark, fragment = rest.partition("#")
    tail = f"{_percent_encode(path)}{mark}{_percent_encode(fragment)}"
    return f"{scheme.lower()}://{user}{host}{port.removesuffix(':')}{tail}"


def sitemap_url(url: str) -> str:
    """`escape_url`, for the places where the protocol also limits the length."""
    escaped = escape_url(url)
    if len(escaped) > MAX_URL_LENGTH:
        raise SitemapError(
            f"{escaped[:100]}… has {len(escaped):,} characters once escaped, and a sitemap "
            f"allows {MAX_URL_LENGTH:,}. Shorten it or leave it out."
        )
    return escaped


def clean_text(text: str) -> str:
    """The text on one line, without the characters that XML forbids."""
    if not text.isprintable():
        text = re.sub(_FORBIDDEN_IN_XML, "", text)
    return " ".join(text.split())


def xml_text(text: str, limit: int | None = None) -> str:
    """Any text as element content or an attribute's value, cut to `limit` characters."""
    text = clean_text(text)
    if limit is not None and len(text) > limit:
        text = text[: limit - 1] + "…"
    return xml_url(text).replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def xml_url(escaped_url: str) -> str:
    """An escaped URL as element content or an attribute's value."""
    return escaped_url.replace("&", "&amp;").replace("'", "&apos;")


def _ascii_host(host: str) -> str | None:
    if host.startswith("["):
        return host
    if not host.isascii() or "%" in host:
        # Python's own "idna" codec follows the 2003 rules, which turn faß.de into fass.de.
        from ada_url import URL

        try:
            host = URL(f"http://{host}/").hostname
        except ValueError:
            return None
    return host if re.fullmatch(r"[A-Za-z0-9._\-]+", host) else None


def _percent_encode(text: str) -> str:
    return re.sub(_UNSAFE, lambda found: "".join(map(_encode_character, found[0])), text)


def _encode_character(character: str) -> str:
    # U+DC80 to U+DCFF stand for bytes that were not UTF-8, as in a file's name.
    errors = "surrogateescape" if "\udc80" <= character <= "\udcff" else "surrogatepass"
    return "%" + character.encode("utf-8", errors).hex("%").upper()

"""Recognise a platform's fatal error screen that is served with status 200."""

import re

from selectolax.lexbor import LexborHTMLParser

from crawler.page.soft404 import explains

_SHORT_TEXT = 1_200
_REMAINDER = 160  # characters beside the known sentences, such as a report's number
_BEFORE_THE_END = 3_000  # of text; a page that got further has shown its content

# Markup is the same in every translation. The cheap search for the bytes comes first.
_MARKUP = (
    (b"wp-die-message", "div.wp-die-message", "WordPress"),
    (b"error-page", "body#error-page > p:first-child", "WordPress"),
    (b"tracy-", "#tracy-bs, #tracy-error", "Tracy"),
    (b"netteBluescreen", "#netteBluescreen", "Nette"),
    (b"nette-error", "#nette-error", "Nette"),
    (b"Whoops container", "div.Whoops.container", "Whoops"),
    (b"sf-resetcontent", "#sf-resetcontent", "Symfony"),
    (b"exception-message-wrapper", ".exception-summary .exception-message-wrapper", "Symfony"),
    (b"exception_value", "#summary > pre.exception_value", "Django"),
    (b"psException", "#psException", "PrestaShop"),
    (b"xe-fatal-error", "table.xe-fatal-error", "PHP"),
    (b"xe-uncaught-exception", "table.xe-uncaught-exception", "PHP"),
    (b"color=silver", "body > span > h1 > hr[color=silver]", "ASP.NET"),
    (b'color="silver"', "body > span > h1 > hr[color=silver]", "ASP.NET"),
    (b"errorboxbody", "#errorboxoutline #errorboxbody", "Joomla"),
)
_IN_SCRIPTS = (b"window.ignite(", b"Ignition.start(")
# Patterns are compiled on first use, by the cache of `re`: most crawls never need them.
_SENTENCES = {
    "WordPress": r"wordpress . error$|database error$|error establishing a database connection"
    r"|there has been a critical error on|the site is experiencing technical difficulties"
    r"|briefly unavailable for scheduled maintenance|learn more about troubleshooting wordpress"
    r"|chyba (?:při )?navazování (?:databázového )?spojení|ошибка установки соединения с базой"
    r"|na (?:tomto )?webu došlo k (?:závažné|kritické) chybě|на сайте возникла критическая ошибка"
    r"|fehler beim aufbau einer datenbankverbindung|błąd łączenia się z bazą danych",
    "Laravel": r"whoops, looks like something went wrong",
    "Django": r"server error \(500\)|a server error occurred\. please contact",
    "ASP.NET": r"server error in '[^']*' application|runtime error$"
    r"|ошибка сервера в приложении|chyba serveru v aplikaci|serverfehler in der anwendung"
    r"|an (?:unhandled )?(?:error|exception) occurred while processing (?:your|the) request",
    "Bitrix": r"db query error|mysql (?:connect|query) error|error connecting to database"
    r"|при выполнении скрипта возникла ошибка|the script encountered an error and will be aborted"
    r"|\[(?:bitrix\\[\w\\]+|error|parseerror|typeerror)\]",
    "PrestaShop": r"link to database cannot be established|\[prestashop\w*exception\]"
    r"|oops, something went wrong\. try to refresh this page",
    "Magento": r"there has been an error processing your request|exception printing is disabled"
    r"|error log record number|an error has happened during application run|\d+ exception\(s\):",
    "Drupal": r"the website encountered an unexpected error|на сайте произошла непредвиденная"
    r"|na (?:stránce|webu) došlo k neočekávané chybě|auf der website ist ein unerwarteter fehler",
    "Joomla": r"error(?: displaying the error page)?: (?:application instantiation|failed to start)"
    r"|error displaying the error page|database connection error \(\d\)"
    r"|sorry, there was a problem we could not recover from",
    "OpenCart": r"error: could not make a database link",
    "MediaWiki": r"sorry! this site is experiencing technical difficulties",
    "TYPO3": r"oops, an error occurred!$",
    "Rails": r"we're sorry, but something went wrong\.$",
    "Spring": r"whitelabel error page$|this application has no explicit mapping for /error",
    "the database": r"(?:[\w ]{1,40}: )?(?:too many connections\W*$|access denied for user '"
    r"|can't connect to (?:local )?mysql server|mysql server has gone away\W*$)",
    "the server": r"(?:(?:error )?50[0234]\W*)?(?:(?:internal )?server error|bad gateway"
    r"|service (?:temporarily )?unavailable)\W*$|the server (?:has )?encountered an internal error"
    r"|we're sorry! the server encountered|sqlstate\[|traceback \(most recent call last\)",
}
_PHP = r"(?s)\b(?:Fatal|Parse) error ?: .* on line \d+$"
_PHP_WARNINGS = r"Warning ?: .* on line \d+"
# Bitrix prints these after the site's header, and stops.
_LAST_WORDS = r"(?:DB query error\. Please try later\.?|\.settings\.php|bitrix.* -{10})$"


def may_be_cut_short(html: bytes) -> bool:
    """Whether an error message may stand where the rest of a page should be."""
    end = html[-60:]
    cues = b" on line ", b"try later", b".settings.php", b"-----"
    return any(cue in end for cue in cues) or b"wp-die-message" in html[-1_500:]


def error_screen(tree: LexborHTMLParser, html: bytes, blocks: list[str]) -> str | None:
    """Whose screen this is. Ask only of a page that has no menu, or `may_be_cut_short`."""
    for cue, selector, platform in _MARKUP:
        if cue in html and tree.css_first(selector):
            return platform
    size = sum(map(len, blocks))
    text = " ".join(blocks)
    if any(cue in html and cue.decode() not in text for cue in _IN_SCRIPTS):
        return "Laravel"
    if b" on line " in text[-30:].encode() and (found := re.search(_PHP, text[-10_000:])):
        # PHP stops there, while a page that quotes the message goes on to close its tags.
        is_last = b"</html>" not in html[-5_000:].lower() and b"</pre>" not in html[-60:]
        if len(found[0]) == len(text) or (is_last and size - len(found[0]) < _BEFORE_THE_END):
            return "PHP"
    if b"</html>" not in html[-5_000:].lower() and size < _BEFORE_THE_END:
        if re.search(_LAST_WORDS, text):
            return "Bitrix"
        if re.fullmatch(_PHP_WARNINGS, text):
            return "PHP"
    # A screen has none of the site's own layout.
    is_plain = size <= _SHORT_TEXT and b"<nav" not in html and b"<article" not in html
    named = _by_wording(blocks) if is_plain else None
    # Anything may be called "Bad Gateway", but a server has no picture for it.
    return None if named == "the server" and b"<img" in html else named


def _by_wording(blocks: list[str]) -> str | None:
    platform, other = None, []
    for block in blocks:
        lowered = block.lower().replace("’", "'")
        if named := next((n for n, words in _SENTENCES.items() if re.match(words, lowered)), None):
            platform = platform or named
        else:
            other.append(lowered)
    rest = " ".join(other)
    return platform if len(rest) <= _REMAINDER and not explains(rest) else None

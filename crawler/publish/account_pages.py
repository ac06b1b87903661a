"""The usual addresses of the pages that serve one visitor: login, cart and checkout."""

import re
from urllib.parse import unquote

from crawler.urls.identity import split_origin

# The last word of an address, or a route in its query. It only suggests: the text must agree.
_NAMED = re.compile(
    r"(?i)[/=](?:wp-|my-?|shopping-|nakupni-)?(?:log-?(?:in|on)|sign-?(?:in|up)|register"
    r"|registration|auth|account|(?:lost|forgot(?:ten)?|reset)-?password|forgotten"
    r"|password[-/](?:reset|recovery)|cart|basket|checkout|wish-?list"
    r"|prihlaseni|prihlasenie|registrace|registracia|zapomenute-heslo|muj-ucet|kosik|pokladna"
    r"|logowanie|rejestracja|koszyk|anmelden|warenkorb|connexion|panier|carrito|carrello"
    r"|vhod|registra(?:c|ts)iya|korzina|вход|регистрация|корзина|кошик)"
    r"(?:/|\.\w{3,4})?(?:$|[?&])"
).search


def is_account_address(url: str) -> bool:
    return _NAMED(unquote(split_origin(url)[1]).replace("_", "-")) is not None

"""Lines of an access log."""

import time

GOOGLE = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
BING = "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)"
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
NOON = 1_741_953_600  # of 2025-03-14, in UTC


def line(target="/", at=NOON, status=200, agent=GOOGLE, address="192.0.2.1"):
    when = time.strftime("%d/%b/%Y:%H:%M:%S +0000", time.gmtime(at))
    return f'{address} - - [{when}] "GET {target} HTTP/1.1" {status} 512 "-" "{agent}"\n'

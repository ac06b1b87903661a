"""How prices are written."""

CURRENCY = (
    r"(?:[$£¥֏৳฿\u20a0-\u20c0﷼￥円元원]|\b(?:kč|zł|kr|ft|lei|tl|din|rp|rs|rm|руб|р|грн|лв|тг"
    r"|usd|eur|gbp|chf|czk|pln|rub|uah|huf|ron|sek|nok|dkk|cad|aud|aed|sar)\b)"
)

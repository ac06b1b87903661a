"""The hreflang values that search engines take: language[-Script][-REGION], or x-default."""

import re


def _codes(text: str) -> frozenset[str]:
    return frozenset(text.split())


# ISO 639-1
_LANGUAGES = _codes(
    "aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy "
    "da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu "
    "hy hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb "
    "lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om "
    "or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw "
    "ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu "
)
# ISO 15924
_SCRIPTS = _codes(
    "Adlm Afak Aghb Ahom Arab Aran Armi Armn Avst Bali Bamu Bass Batk Beng Bhks Blis Bopo Brah "
    "Brai Bugi Buhd Cakm Cans Cari Cham Cher Cirt Copt Cprt Cyrl Cyrs Deva Dsrt Dupl Egyd Egyh "
    "Egyp Elba Ethi Geok Geor Glag Goth Gran Grek Gujr Guru Hanb Hang Hani Hano Hans Hant Hatr "
    "Hebr Hira Hluw Hmng Hrkt Hung Inds Ital Jamo Java Jpan Jurc Kali Kana Khar Khmr Khoj Kitl "
    "Kits Knda Kore Kpel Kthi Lana Laoo Latf Latg Latn Leke Lepc Limb Lina Linb Lisu Loma Lyci "
    "Lydi Mahj Mand Mani Marc Maya Mend Merc Mero Mlym Modi Mong Moon Mroo Mtei Mult Mymr Narb "
    "Nbat Newa Nkgb Nkoo Nshu Ogam Olck Orkh Orya Osge Osma Palm Pauc Perm Phag Phli Phlp Phlv "
    "Phnx Piqd Plrd Prti Rjng Roro Runr Samr Sara Sarb Saur Sgnw Shaw Shrd Sidd Sind Sinh Sora "
    "Sund Sylo Syrc Syre Syrj Syrn Tagb Takr Tale Talu Taml Tang Tavt Telu Teng Tfng Tglg Thaa "
    "Thai Tibt Tirh Ugar Vaii Visp Wara Wole Xpeo Xsux Yiii "
)
# ISO 3166-1 alpha-2
_REGIONS = _codes(
    "AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR "
    "BS BT BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ "
    "EC EE EG EH ER ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW "
    "GY HK HM HN HR HT HU ID IE IL IM IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY "
    "KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO MP MQ MR MS MT MU MV "
    "MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PR PS PT PW PY "
    "QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG "
    "TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS YE YT ZA ZM "
    "ZW "
)

_SHAPE = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|[0-9]{3}))?")
# Countries and withdrawn codes that are often written where a language belongs.
_MEANT_LANGUAGE = {
    "cn": "zh", "cz": "cs", "dk": "da", "gb": "en-GB", "gr": "el", "in": "id", "iw": "he",
    "ji": "yi", "jp": "ja", "ua": "uk", "us": "en-US", "vn": "vi",
}  # fmt: skip


def normalise_hreflang(code: str) -> str | None:
    """The code in its usual case (`zh-Hant-TW`), or None if engines would not take it."""
    if hreflang_problem(code):
        return None
    language, *rest = code.strip().lower().split("-")
    if language == "x":
        return "x-default"
    return "-".join(
        [language, *(part.title() if len(part) == 4 else part.upper() for part in rest)]
    )


def hreflang_problem(code: str) -> str | None:
    """What is wrong with a code, as a clause that is safe to print. None for a good one."""
    code = code.strip().lower()
    if code == "x-default":
        return None
    if "_" in code:
        return "the parts are joined with a hyphen, not an underscore"
    if not (match := _SHAPE.fullmatch(code)):
        return "it should be a language and an optional region, such as en or en-GB, or x-default"
    language, script, region = match.groups()
    if language not in _LANGUAGES:
        hint = f" (perhaps {_MEANT_LANGUAGE[language]})" if language in _MEANT_LANGUAGE else ""
        return f"it must start with a two-letter ISO 639-1 language, and {language} is none{hint}"
    if script and script.title() not in _SCRIPTS:
        return f"{script.title()} is not an ISO 15924 script"
    if region and region.upper() not in _REGIONS:
        hint = " (the United Kingdom is GB)" if region == "uk" else ""
        return f"{region.upper()} is not a two-letter ISO 3166-1 country{hint}"
    return None

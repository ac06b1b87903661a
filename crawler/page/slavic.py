"""How Czech, Slovak, Polish, Russian and Ukrainian say that a page was not found.

The patterns are for lower case. They leave out plurals, which an empty category shows.
"""

_WHICH = (
    r"(?:(?:(?:požadovan|hledan|hľadan|zadan|vybran|zvolen|żądan|szukan|wybran|podan|tak|запрашиваем"
    r"|запрошенн?|указанн|данн|так|запитуван|вказан)\w{1,3}|t[aáeouú]n?to|t[ae]n?|эт\w{1,2}"
    r"|ц\w{1,2}) (?:вами )?)?"
)
_THING = (
    r"(?:str[áa]nk|stron|produkt|zboží|tovar|towar|výrob(?:c|ok|ek|k)|producent|kateg[oó]ri|značk|mark"
    r"|člán[eo]?k|artykuł|položk|soubor|súbor|страниц|сторінк|категори|категорі|стать|статт|новост"
    r"|запис|производител|виробник|товар|продукт|раздел|розділ|элемент|елемент|бренд|материал"
    r"|документ)\w{0,2}(?<!ów|ов|ів)(?<!товари|товары)(?<!produkty)"
    r"(?: [\"„“«][^\"“”»]{1,80}[\"“”»]|, (?:kter|ktor|któr|котор|як)[^,.]{1,30},"
    r"| o (?:podanym|tym) adresie)?"
)
_ALAS = r"(?:(?:bohužel|bohužiaľ|niestety|už|již|już|больше|більше) )?"
_NOT_THERE = (
    rf"{_ALAS}(?:(?:nebyl[ao]? {_ALAS}|ne)nalezen[ao]?|neexistuje"
    r"|(?:nebol[ao]? |ne)nájden[áýé]|sa nenaš(?:la|lo|iel)|nie istnieje"
    r"|(?:nie został[ao]? |nie ?)(?:z|od)nalezion[aye]|не (?:был[ао]? )?найден[ао]?|не существует"
    r"|не (?:бул[ао] |був )?знайден(?:[ао]|ий)|не існує|s[ea] nepoda[řr]ilo (?:najít|nalézt|nájsť)"
    r"|(?:jsme|sme) nenašli)(?: (?:nebo|alebo|lub|или|або)(?: \w+){1,3})?"
)
_NOT_FOUND_FIRST = (
    r"(?:nie (?:z|od)naleziono|nie ma|nie (?:można|udało się) (?:z|od)naleźć"
    r"|не (?:удалось найти|вдалося знайти|знайдено)|nepoda[řr]ilo s[ea] (?:najít|nalézt|nájsť))"
)
MISSING_THING = (
    rf"{_WHICH}{_THING} {_NOT_THERE}|{_NOT_FOUND_FIRST} {_WHICH}{_THING}"
    r"|такой страницы нет|нет такой страницы|такої сторінки немає|немає такої сторінки"
)
MISSING = rf"{MISSING_THING}|nenalezeno|nenájdené|nie znaleziono|не найдено|не знайдено"
APOLOGIES = (
    "omlouváme se|je nám líto|bohužel|chyba|jejda|ľutujeme|ospravedlňujeme sa|przepraszamy|niestety"
    "|błąd|ups|извините|к сожалению|ошибка|упс|вибачте|на жаль|помилка"
)
BUT = "ale|но|але"
# Each of the messages holds one of these.
CUES = (
    "nalez|naleź|nájd|nájs|nají|naléz|nenaš|istnieje|nie ma |найд|найти|существует|існує"
    "|neexist|такой стр|такої стор"
)

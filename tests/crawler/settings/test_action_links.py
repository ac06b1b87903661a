import pytest

from crawler.settings.crawl import ACTION_LINKS
from crawler.urls.patterns import Patterns

ACTIONS = """
    /kosik?add=1&id_product=12&token=ab /panier?id_product=3&delete=1 /cart.php?id_product=1&add
    /index.php?controller=cart&update=1&id_product=13&op=up /porovnani?action=add&id_product=1
    /cs/module/blockwishlist/action?action=addProductToWishlist
    /index.php?fc=module&module=blockwishlist&controller=lists
    /checkout/cart/add/uenc/aHR0,/product/1/ /checkout/cart/delete/id/4/
    /index.php/catalog/product_compare/add/product/2/ /wishlist/index/add/product/2/
    /catalog/?action=ADD2BASKET&id=5 /catalog/a/?PAGEN_1=2&action=BUY&id=5
    /catalog/?action_ccl=DELETE_FROM_COMPARE_LIST&id=9 /catalog/?id=9&action=ADD_TO_COMPARE_LIST
    /personal/cart/?basketAction=delete&id=1
    /action/Cart/addCartItem/?priceId=1 /en/action/Currency/changeCurrency/?currencyCode=EUR
    /index.php?route=checkout/cart/add&product_id=4 /en-gb?route=account/wishlist.add
    /index.php?route=product/compare|add /index.php?route=product%2Fcompare%2Fadd
    /index.php?route=product/compare&remove=4
    /shop/?add-to-cart=4 /?action=yith-woocompare-add-product&id=1 /cart/?undo_item=ab
"""
PAGES = """
    /blog/compare-prices /compare/add-ons /wishlist/ /wishlist/index.html /carts/golf /cart
    /index.php?id_product=12&controller=product /index.php?id_product=1&address=2 /news?update=1
    /flats?action=buy&id=4 /flats?type=BUY /action/Matrix/settings /action/cartoons/
    /index.php?route=product/product&product_id=4 /blog/module-blockwishlist-review
"""


@pytest.mark.parametrize(("targets", "are_actions"), [(ACTIONS, True), (PAGES, False)], ids=[1, 0])
def test_the_built_in_list(targets, are_actions):
    match = Patterns(ACTION_LINKS).match
    wrong = [x for x in targets.split() if bool(match(f"https://example.com{x}")) != are_actions]
    assert wrong == []

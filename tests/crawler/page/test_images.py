import pytest
from selectolax.lexbor import LexborHTMLParser

from crawler.page.images import image_address


@pytest.mark.parametrize(
    ("attributes", "address"),
    [
        ('data-src="a_{width}x.jpg" src="a_300x.jpg"', "a_300x.jpg"),
        ('data-src="a.jpg?w=%7Bwidth%7d" src="data:," srcset="{w}.jpg 1x, b.jpg 2x"', "b.jpg"),
        ('src="/stencil/{:size}/a.jpg"', ""),
        ('src="{{ product.image }}" data-src="%7B%7B%20url%20%7D%7D"', ""),
        ('src="/{3F2504E0-4F89-11D3}.jpg"', "/{3F2504E0-4F89-11D3}.jpg"),
        ('src="/a?crop=%7B%22w%22:1%7D"', "/a?crop=%7B%22w%22:1%7D"),
    ],
)
def test_a_template_is_no_address(attributes, address):
    assert image_address(LexborHTMLParser(f"<img {attributes}>").css_first("img")) == address

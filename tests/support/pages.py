"""Pages that are costly to parse."""

import json

# JSON left unescaped in an attribute becomes 150,000 attributes, and takes minutes.
ENDLESS = f'<div data-props="{json.dumps({f"key{n}": n for n in range(150_000)})}">x</div>'
# Every paragraph gets a copy of each tag that was left open: gigabytes from 35 KB.
SWELLING = "<p>" + "".join(f"<b id={n}>" for n in range(2_000)) + "<p>x" * 4_000
LARGE = "<title>Large</title><a href=/behind>on</a><table>" + "<tr><td>1<td>A product" * 20_000

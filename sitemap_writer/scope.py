"""What a sitemap's folder allows it to list (sitemaps.org, "Sitemap file location")."""

PAGES_ADVICE = (
    "Engines ignore such URLs unless robots.txt names the sitemap or its index, or you submit it"
    " in their console."
)
FILES_ADVICE = "Google reads only the files in an index's folder and below. Move the index up."


def folder_of(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[0] + "/"


def is_outside(url: str, folder: str) -> bool:
    """Whether a URL is on the folder's site, but neither in the folder nor below it."""
    return not f"{url}/".startswith(folder) and url.split("/", 3)[:3] == folder.split("/", 3)[:3]

"""Reading hreflang, images, videos and news from a page, for the sitemap extensions."""

"""The `_redirects` and `_headers` files that Netlify and Cloudflare Pages read from a folder."""

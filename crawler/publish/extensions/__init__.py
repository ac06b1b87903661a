"""From stored facts to the hreflang sets, images, videos and news of each entry."""
